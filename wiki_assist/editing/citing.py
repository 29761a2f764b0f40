from wiki_assist.wikitext.references import Cited as Cited
from wiki_assist.wikitext.references import references_for as references_for
