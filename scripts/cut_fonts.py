"""Cut the web fonts that fonts.css names from STIX Two's OpenType files.

    pip install fonttools brotli
    python scripts/cut_fonts.py FOLDER_OF_OTF_FILES

Ready-made web builds of STIX Two lack its small capitals and its script-size maths forms.
"""

import re
import sys
from base64 import b64encode
from io import BytesIO
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

STATIC = Path(__file__).parent.parent / "peerrevenue" / "static"
FACES = {
    "400-normal": "Regular",
    "400-italic": "Italic",
    "600-normal": "SemiBold",
    "600-italic": "SemiBoldItalic",
}
MATHS_RANGE = "20-17F,237,2C6-36F,391-3F6,428,2000-2BFF,1D400-1D7FF,FE00-FE01"
BASIC_FEATURES = ["ccmp", "kern", "liga", "locl", "mark", "mkmk"]
LATIN_FEATURES = ["smcp", "c2sc", "onum", "pnum"]
MATHS_FEATURES = ["ssty", "dtls"]
CHART_RANGES = {
    "latin": "0-FF,131,152-153,2000-206F,20AC,2122,2212",
    "latin-ext": "100-36F,1E00-1EFF,2070-209F,20A0-20BF,2113",
    "greek": "370-3FF",
}
INLINE_RANGE = "U+20-7E, U+A0, U+2013-2014, U+2018-2019, U+201C-201D"
INLINE_FACES = {"400-normal": "400 500", "400-italic": "400 500", "600-normal": "600 700"}
INLINE_RULE = """
@font-face {{
  font-family: "STIX Two Text";
  font-style: {style};
  font-weight: {weights};
  src: url("data:font/woff2;base64,{data}") format("woff2");
  unicode-range: {ranges};
}}
"""


def cut(source: Path, ranges: str, features: list[str]) -> bytes:
    options = subset.Options(
        flavor="woff2",
        layout_features=BASIC_FEATURES + features,
        hinting=False,
        desubroutinize=True,
        name_IDs=[*range(7), 13, 14],  # With the copyright and the licence.
    )
    font = subset.load_font(source, options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(ranges))
    subsetter.subset(font)
    if features == MATHS_FEATURES:
        share_maths_features(font)
    subset.save_font(font, woff2 := BytesIO(), options)
    return woff2.getvalue()


def share_maths_features(font: TTFont) -> None:
    """The font files these under the "math" script, where Chromium does not look for them."""
    records = font["GSUB"].table.ScriptList.ScriptRecord
    maths = next(record.Script for record in records if record.ScriptTag == "math")
    for record in records:
        record.Script = maths


def write_inline_fonts(folder: Path) -> None:
    """Put the commonest characters into a stylesheet, so that they can never come late."""
    css = "/* Written by scripts/cut_fonts.py. Link it with fonts.css, which explains it. */\n"
    for face, weights in INLINE_FACES.items():
        source = folder / f"STIXTwoText-{FACES[face]}.otf"
        data = b64encode(cut(source, INLINE_RANGE, LATIN_FEATURES)).decode()
        css += INLINE_RULE.format(style=face[4:], weights=weights, data=data, ranges=INLINE_RANGE)
    (STATIC / "css" / "fonts-inline.css").write_text(css, encoding="utf-8")


def write_chart_fonts(folder: Path) -> None:
    """Save OpenType files too, since what draws a chart's PNG cannot read WOFF2."""
    for script, ranges in CHART_RANGES.items():
        font = TTFont(BytesIO(cut(folder / "STIXTwoText-Regular.otf", ranges, [])))
        font.flavor = None
        font.save(STATIC.parent / "trends" / "fonts" / f"stix-two-text-{script}-400-normal.otf")


def main(folder: Path) -> None:
    maths = folder / "STIXTwoMath-Regular.otf"
    (STATIC / "fonts" / "stix-two-math.woff2").write_bytes(cut(maths, MATHS_RANGE, MATHS_FEATURES))
    css = (STATIC / "css" / "fonts.css").read_text(encoding="utf-8")
    for name, ranges in dict(re.findall(r'fonts/([\w.-]+)"[^}]*range:([^;]+);', css)).items():
        face = FACES.get(name.removesuffix(".woff2")[-10:])
        source = folder / f"STIXTwoText-{face}.otf" if face else maths
        features = LATIN_FEATURES if re.search("latin.*normal", name) else []
        (STATIC / "fonts" / name).write_bytes(cut(source, ranges, features))
    write_inline_fonts(folder)
    write_chart_fonts(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
