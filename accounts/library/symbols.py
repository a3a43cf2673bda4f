"""Map characters to LaTeX commands that compile with no package loaded.

pylatexenc's encoder is not used: 251 of its 719 commands are undefined, even with amssymb loaded.
"""

from functools import cache
from xml.etree.ElementTree import fromstring

from papers.typesetting import typeset_line

TEXT = {
    **{character: f"\\{character}" for character in "%&#_$"},
    # BibTeX counts even an escaped brace, so a lone one would end the field.
    "{": r"{\textbraceleft}", "}": r"{\textbraceright}", "\\": r"{\textbackslash}",
    "~": r"{\textasciitilde}", "^": r"{\textasciicircum}", '"': "''", "|": r"{\textbar}",
    "<": r"{\textless}", ">": r"{\textgreater}", "‘": "`", "’": "'", "“": "``", "”": "''",
    "„": ",,", "«": "``", "»": "''", "–": "--", "—": "---", "‐": "-", "‑": "-", "ʼ": "'",
    "\u00a0": "~", "\u202f": r"{\,}", "\u2009": r"{\,}", "…": r"{\ldots}", "°": r"{$^\circ$}",
    "ß": r"{\ss}", "æ": r"{\ae}", "Æ": r"{\AE}", "œ": r"{\oe}", "Œ": r"{\OE}", "ø": r"{\o}",
    "Ø": r"{\O}", "ł": r"{\l}", "Ł": r"{\L}", "ı": r"{\i}", "ȷ": r"{\j}", "å": r"{\aa}",
    "Å": r"{\AA}", "§": r"{\S}", "¶": r"{\P}", "£": r"{\pounds}", "€": r"{\texteuro}",
    "©": r"{\copyright}", "®": r"{\textregistered}", "™": r"{\texttrademark}", "¡": "!`", "¿": "?`",
    # LaTeX's default font encoding lacks these letters.
    "đ": r"{\dj}", "Đ": r"{\DJ}", "ð": r"{\dh}", "Ð": r"{\DH}", "þ": r"{\th}", "Þ": r"{\TH}",
}  # fmt: skip

TEXT_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u",
    "\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d",
    "\u0326": "c", "\u0327": "c", "\u0328": "k", "\u0331": "b",
}  # fmt: skip

MATHS_ACCENTS = {
    **dict.fromkeys("^ˆ\u0302", "hat"), **dict.fromkeys("~˜\u0303", "tilde"),
    **dict.fromkeys("¯\u0304", "bar"), **dict.fromkeys("˘\u0306", "breve"),
    **dict.fromkeys("˙\u0307", "dot"), **dict.fromkeys("¨\u0308", "ddot"),
    **dict.fromkeys("ˇ\u030c", "check"), **dict.fromkeys("´\u0301", "acute"),
    **dict.fromkeys("`\u0300", "grave"), **dict.fromkeys("→\u20d7", "vec"),
}  # fmt: skip

# By a word in the character's Unicode name.
ALPHABETS = {
    "DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "FRAKTUR": "mathfrak",
    "BLACK-LETTER": "mathfrak", "SANS-SERIF": "mathsf", "MONOSPACE": "mathtt", "BOLD": "mathbf",
}  # fmt: skip

_PLAIN_LATEX = r"""
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi
    varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi
    Pi Sigma Upsilon Phi Psi Omega aleph hbar imath jmath ell wp Re Im partial infty emptyset nabla
    top bot angle triangle forall exists neg flat natural sharp clubsuit diamondsuit heartsuit
    spadesuit sum prod coprod int oint bigcap bigcup bigsqcup bigvee bigwedge bigodot bigotimes
    bigoplus pm mp setminus cdot times star diamond circ bullet div cap cup uplus sqcap sqcup
    triangleleft triangleright wr vee wedge oplus ominus otimes oslash odot dagger ddagger amalg leq
    geq neq prec succ preceq succeq ll gg subset supset subseteq supseteq sqsubseteq sqsupseteq in
    ni notin vdash dashv models mid parallel equiv sim simeq asymp approx cong bowtie propto doteq
    perp leftarrow rightarrow Leftarrow Rightarrow leftrightarrow Leftrightarrow mapsto longmapsto
    longleftarrow longrightarrow Longrightarrow longleftrightarrow Longleftrightarrow hookrightarrow
    hookleftarrow rightleftharpoons rightharpoonup uparrow downarrow updownarrow Uparrow Downarrow
    nearrow searrow swarrow nwarrow langle rangle lfloor rfloor lceil rceil vdots
"""
_AMSSYMB = r"""
    lesssim gtrsim leqslant geqslant lessapprox gtrapprox subsetneq supsetneq nleq ngeq nmid nsim
    ncong nsubseteq nexists rtimes ltimes boxtimes boxplus square blacksquare lozenge varnothing
    varkappa twoheadrightarrow rightsquigarrow curvearrowright leftrightarrows rightleftarrows
    complement checkmark beth gimel digamma lll ggg Subset triangleq bigstar
"""

# What stands in for a command in a document that has not loaded amssymb or the T1 encoding.
STAND_INS = {
    "mathbb": r"\providecommand{\mathbb}{\mathbf}",
    "mathfrak": r"\providecommand{\mathfrak}{\mathbf}",
    **{name: rf"\providecommand{{\{name}}}{{\mbox{{[{name}]}}}}" for name in _AMSSYMB.split()},
    **{
        name: rf"\ProvideTextCommand{{\{name}}}{{OT1}}{{{letters}}}"
        for name, letters in {
            "dj": "d", "DJ": "D", "dh": "d", "DH": "D", "th": "th", "TH": "Th", "k": r"\c",
        }.items()
    },
}  # fmt: skip


@cache
def maths_symbols() -> dict[str, str]:
    """Map characters to maths commands, by asking the typesetter what each command prints."""
    symbols = {}
    for name in reversed((_PLAIN_LATEX + _AMSSYMB).split()):  # The first name for one wins.
        html = typeset_line(rf"$\{name}$").html
        text = "".join(fromstring(f"<p>{html}</p>").itertext())
        if not text.isascii():  # A few are drawn with several plain characters.
            symbols[text[0]] = f"\\{name} "
    return symbols | {
        **{character: f"\\{character}" for character in "%&#_$"},
        **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
        "{": r"\lbrace ", "}": r"\rbrace ", "\\": r"\backslash ", "^": r"\wedge ", "~": r"\sim ",
        "−": "-", "∗": "*", "′": r"\prime ", "″": r"\prime\prime ", "‴": r"\prime\prime\prime ",
        "·": r"\cdot ", "☉": r"\odot ", "µ": r"\mu ", "∆": r"\Delta ", "√": r"\surd ", "∶": ":",
        "≔": ":=", "∬": r"\int\!\!\int ", "\u00a0": "~", '"': r"\prime\prime ", "∕": "/",
        "…": r"\ldots ", "⋯": r"\cdots ", "‖": r"\Vert ",
    }  # fmt: skip
