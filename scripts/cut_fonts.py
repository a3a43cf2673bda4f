"""Cut the web fonts that fonts.css names from STIX Two's OpenType files.

    pip install fonttools brotli
    python scripts/cut_fonts.py FOLDER_OF_OTF_FILES

Ready-made web builds of STIX Two lack its small capitals and its script-size maths forms.
"""

import re
import sys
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


def cut(source: Path, name: str, ranges: str, features: list[str]) -> None:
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
    subset.save_font(font, STATIC / "fonts" / name, options)


def share_maths_features(font: TTFont) -> None:
    """The font files these under the "math" script, where Chromium does not look for them."""
    records = font["GSUB"].table.ScriptList.ScriptRecord
    maths = next(record.Script for record in records if record.ScriptTag == "math")
    for record in records:
        record.Script = maths


def main(folder: Path) -> None:
    maths = folder / "STIXTwoMath-Regular.otf"
    cut(maths, "stix-two-math.woff2", MATHS_RANGE, MATHS_FEATURES)
    css = (STATIC / "css" / "fonts.css").read_text(encoding="utf-8")
    for name, ranges in dict(re.findall(r'fonts/([\w.-]+)"[^}]*range:([^;]+);', css)).items():
        face = FACES.get(name.removesuffix(".woff2")[-10:])
        source = folder / f"STIXTwoText-{face}.otf" if face else maths
        cut(source, name, ranges, LATIN_FEATURES if re.search("latin.*normal", name) else [])
    for script in ("latin", "latin-ext", "greek"):  # What draws a chart's PNG cannot read WOFF2.
        font = TTFont(STATIC / "fonts" / f"stix-two-text-{script}-400-normal.woff2")
        font.flavor = None
        font.save(STATIC.parent / "trends" / "fonts" / f"stix-two-text-{script}-400-normal.otf")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
