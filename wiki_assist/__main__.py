"""`python -m wiki_assist`."""

from wiki_assist.cli import main

main()
