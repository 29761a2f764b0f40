"""Splits a description at the labels that Commons puts before each of its languages."""

import regex

_LANGUAGES = (
    "(?:British |Canadian |Simple )?English|Afrikaans|Alemannisch|Aragonés|Asturianu|Azərbaycanca|"
    "Bahasa Indonesia|Bahasa Melayu|Boarisch|Bosanski|Brezhoneg|Català|Cebuano|Čeština|Cymraeg|"
    "Dansk|Deutsch|Dolnoserbski|Eesti|Español|Esperanto|Euskara|Føroyskt|Français|Frysk|Gaeilge|"
    "Gàidhlig|Galego|Hornjoserbsce|Hrvatski|Interlingua|Íslenska|Italiano|Kiswahili|Kurdî|Latina|"
    "Latviešu|Lëtzebuergesch|Lietuvių|Limburgs|Magyar|Malti|Nederlands|Nedersaksies|"
    "Norsk(?: bokmål| nynorsk)?|Occitan|Plattdüütsch|Polski|Português(?: do Brasil)?|Română|"
    "Rumantsch|Scots|Shqip|Sicilianu|Slovenčina|Slovenščina|Srpski(?: \\(latinica\\))?|Suomi|"
    "Svenska|Tagalog|Tiếng Việt|Türkçe|Vèneto|Walon|Ελληνικά|Беларуская(?: \\(тарашкевіца\\))?|"
    "Български|Македонски|Монгол|Русский|Српски(?: / srpski| \\(ћирилица\\))?|Українська|Қазақша|"
    "Հայերեն|ქართული|עברית|العربية|مصرى|فارسی|اردو|پنجابی|हिन्दी|मराठी|नेपाली|বাংলা|ਪੰਜਾਬੀ|ગુજરાતી|"
    "ଓଡ଼ିଆ|தமிழ்|తెలుగు|ಕನ್ನಡ|മലയാളം|සිංහල|ไทย|한국어|日本語|粵語|"
    "中文(?:（[^）]{1,8}）| ?\\([^)]{1,8}\\))?"
)
# A label may be glued to the text before it ("2005Deutsch: …"). After "of" or "Old" it is a word
# of the sentence, as in "Mary, Queen of Scots: portrait".
_LABEL = regex.compile(
    rf"(?<!\b(?:in|from|of|into|to|the|and|for|Old|Middle|Ulster) |\()({_LANGUAGES}) ?[:：]\s*"
)


def labelled_parts(text: str) -> list[tuple[str, str]]:
    """List each label with its text. What stands before the first label has an empty one."""
    pieces = ["", *_LABEL.split(text)]
    return list(zip(pieces[::2], pieces[1::2], strict=True))
