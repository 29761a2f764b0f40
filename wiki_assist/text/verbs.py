"""English verbs that captions use, sorted by how surely they make a sentence."""

from wiki_assist.text.words import word_set

AUXILIARIES = word_set(
    """is are was were has have had can cannot could may might will would must should shall does do
    did isn't aren't wasn't weren't doesn't don't didn't can't"""
)
PAST_ONLY = word_set(
    """arose ate became began blew bore broke came chose drank drew drove fell flew forbade froze
    gave grew knew overthrew overtook oversaw ran rode rose sang sank saw slew spoke sprang stole
    stood swam threw took undertook underwent went withdrew wore wrote lay"""
)
PAST_OR_PARTICIPLE = word_set(
    """beat bought brought built rebuilt cast caught cut dealt felt fled fought found held hit hung
    kept laid led left lit lost made meant met paid put read said sat sent set shot sold sought
    spent split spread struck swept taught thought told understood won"""
)
INTRANSITIVE_PAST = word_set(
    """appeared arrived belonged competed consisted contributed debuted died disappeared emerged
    erupted existed fled flourished happened lasted lived occurred originated participated peaked
    reigned relied remained resided resulted sat served stayed survived thrived travelled traveled
    won worked became continued helped began failed met struggled refused attempted tried"""
)
"""Even with no object after it, such a word is hardly ever a participle."""
EITHER_PAST = word_set(
    """changed closed collapsed crashed declined developed ended evolved expanded fought grew
    increased decreased landed led moved opened operated performed played retired returned ruled
    sailed settled spread started stopped studied turned varied focused flowed passed"""
)
"""With no object after it, such a word may be a verb ("opened in 1884") or a participle."""
NAMING = word_set(
    """called named nicknamed titled entitled labelled labeled marked dubbed captioned inscribed
    dated numbered renamed considered designated known termed signed pictured photographed"""
)
"""These take an object even as participles."""
ONLY_VERBS = word_set(
    """accept accompany achieve adopt adorn affect allow announce appear apply argue arise arrive
    ask assist attend attract await become begin believe belong bring carry celebrate choose come
    commemorate compare compete comprise conduct confer congratulate connect consider consist
    constitute contain continue contribute convert correspond create decide decorate defend define
    deliver demonstrate denote depart depend depict derive describe destroy determine develop
    differ discuss distribute dominate eat emerge emit employ enable enjoy enter establish examine
    exist explain extend follow gather generate get give go graze greet grow happen hear identify
    illustrate include indicate inhabit inspect introduce invade involve join keep kill know learn
    lie listen live maintain make meet observe occupy occur offer operate overlook participate
    perform portray pray prefer prepare prevent proclaim produce protect prove provide reach receive
    reduce refer reflect rely remain remove represent require resemble reveal say see seek seem
    sell send separate serve sing sit speak spend suggest surround survive symbolize take teach
    tell tend unload vary wait wear write await grind"""
)
ALSO_NOUNS = word_set(
    """act address advance aim approach attack bear block break build burn call cast catch cause
    change check climb close collect command control cover cross cut dance date defeat display
    dive divide draw drink drive drop end escort exhibit face fall feature feed fight fill find
    fire float flow fly form guard hang head help highlight hold honor honour host house hunt
    increase jump land launch lay lead leave lift limit line link load look march mark mean measure
    move need open pass patrol play point pose present pull push put raise range read release
    rest result return review ride rise run sail salute set shake share shoot show sign sink span
    stand start stay stop stretch strike supply support swim talk throw tour tower train travel
    turn use view visit walk watch wave win work yield"""
)
