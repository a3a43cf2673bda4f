"""List the text-mode commands by what they do: style text, stand for a symbol, or nothing."""

NO_BREAK_SPACE = "\u00a0"
NARROW_SPACE = "\u202f"

BOLD, ITALIC, EMPHASIS, CODE = "<b>", "<i>", "<em>", "<code>"
SUPERSCRIPT, SUBSCRIPT = "<sup>", "<sub>"
SMALL_CAPS, SANS = '<span class="tex-sc">', '<span class="tex-sf">'


def _each(names: str, value: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), value)


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


# Commands that style their argument. An empty tag shows it as it is.
STYLES = {
    "textbf": BOLD, "emph": EMPHASIS, "textsc": SMALL_CAPS, "textsf": SANS,
    "textsuperscript": SUPERSCRIPT, "sout": "<s>",
    **_each("textsubscript textsubscr", SUBSCRIPT),
    **_each("textit textsl", ITALIC),
    **_each("texttt code path", CODE),
    **_each("underline uline ul", "<u>"),
    **_each("text textrm textup textmd textnormal mbox hbox fbox makebox centerline hl", ""),
    **_each("ac acs acl acf acp gls Gls glspl acrshort uppercase MakeUppercase lowercase", ""),
}  # fmt: skip

# Commands that style the rest of their group.
SWITCHES = {
    "em": EMPHASIS,
    **_each("bf bfseries", BOLD),
    **_each("it itshape sl slshape", ITALIC),
    **_each("tt ttfamily", CODE),
    **_each("sc scshape", SMALL_CAPS),
    **_each("sf sffamily", SANS),
}

# Layout that means nothing here.
SILENT = _names(
    """rm rmfamily upshape mdseries normalfont tiny scriptsize footnotesize small normalsize large
    Large LARGE huge Huge noindent indent centering raggedright sloppy xspace relax protect null
    expandafter allowbreak nobreak nobreakdash nolinebreak unskip ignorespaces boldmath unboldmath
    displaystyle textstyle nonumber notag maketitle footnotemark selectfont
    left right big Big bigl bigr Bigl Bigr bigg Bigg biggl biggr - / @ !"""
)

# Commands whose first argument is not for the reader.
HIDDEN_ARGUMENT = _names(
    "label vspace hspace color textcolor colorbox hyperlink hypertarget phantom index ding"
)

_GREEK_NAMES = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron
    pi rho sigma tau upsilon phi chi psi omega"""
GREEK_LETTERS = {
    spelling: letter
    for name, small in zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True)
    for spelling, letter in ((name, small), (name.title(), small.upper()))
}
_GREEK_VARIANTS = {
    "varepsilon": "ε", "vartheta": "ϑ", "varkappa": "ϰ", "varpi": "ϖ", "varrho": "ϱ",
    "varsigma": "ς", "varphi": "φ", "mugreek": "μ",
}  # fmt: skip
# The upright letters of the textgreek and upgreek packages: \textbeta, \upbeta, \Updelta.
UPRIGHT_GREEK = {
    command: letter
    for name, letter in (GREEK_LETTERS | _GREEK_VARIANTS).items()
    for command in (f"text{name}", f"up{name}" if name.islower() else f"Up{name.lower()}")
}

SYMBOLS = {
    **UPRIGHT_GREEK,
    **{character: character for character in "%$&#_{}*+<=^~"},
    **_each(", thinspace thinsp", NARROW_SPACE),
    **_each("; : > \\ quad qquad enspace space newline linebreak break hfill and", " "),
    " ": " ", "\n": " ", "'": "’", "`": "‘", '"': "”", ".": ".", "|": "‖",
    "nobreakspace": NO_BREAK_SPACE,
    "eg": "e.g.", "Eg": "E.g.", "ie": "i.e.", "Ie": "I.e.", "cf": "cf.", "etc": "etc.",
    "vs": "vs.", "wrt": "w.r.t.", "iid": "i.i.d.", "etal": "et al.", "aka": "a.k.a.",
    "TeX": "TeX", "LaTeX": "LaTeX", "LaTeXe": "LaTeX2ε", "BibTeX": "BibTeX",
    **_each("dots ldots textellipsis", "…"),
    **_each("deg degr degree textdegree arcdeg", "°"),
    **_each("arcsec arcsecond", "″"),
    **_each("arcmin arcminute", "′"),
    **_each("um micron", "µm"),
    **_each("Msun msun Msol msol", "M⊙"),
    **_each("copyright textcopyright", "©"),
    **_each("pounds textsterling", "£"),
    **_each("euro texteuro", "€"),
    **_each("S textsection", "§"),
    **_each("dag textdagger", "†"),
    **_each("lq textquoteleft", "‘"),
    **_each("rq textquoteright textquotesingle", "’"),
    **_each("textasciitilde texttildelow", "~"),
    "micro": "µ",
    "Lsun": "L⊙", "Rsun": "R⊙", "Zsun": "Z⊙", "kms": "km\u202fs⁻¹", "LCDM": "ΛCDM",
    "farcs": ".″", "farcm": ".′", "fdg": ".°", "percent": "%", "slash": "/", "P": "¶", "ddag": "‡",
    "textendash": "–", "textemdash": "—", "textquotedblleft": "“", "textquotedblright": "”",
    "textquotedbl": '"', "guillemotleft": "«", "guillemotright": "»", "textless": "<",
    "textgreater": ">", "textbar": "|", "textbackslash": "\\", "textasciicircum": "^",
    "textunderscore": "_", "textbullet": "•", "textperiodcentered": "·", "texttimes": "×",
    "textpm": "±", "textminus": "−", "textregistered": "®", "texttrademark": "™",
    "textnumero": "№", "textperthousand": "‰", "textcelsius": "°C", "textdollar": "$",
    "textrightarrow": "→",
}  # fmt: skip

CITATIONS = _names(
    "cite citep citet citealp citealt citeauthor citeyear parencite textcite autocite onlinecite"
    " ref cref Cref autoref pageref"
)
BREAKS = _names("par smallskip medskip bigskip")

ROMAN_NUMERALS = {
    str(10 * tens + ones): "X" * tens + numeral
    for tens in range(4)
    for ones, numeral in enumerate(["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"])
}
