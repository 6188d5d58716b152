"""Letters that no installed font has, which a PDF would print as boxes."""

import re
import unicodedata
from functools import lru_cache

from weasyprint import HTML
from weasyprint.text.ffi import ffi

_PLACE_FOR_NOTICE = "<!-- fonts -->"
_BEYOND_THE_USUAL = "[^\x00-\u052f\u2010-\u2265]"  # DejaVu Sans has Latin, Greek, Cyrillic and our signs
_UNKNOWN_GLYPH = 0x10000000  # PANGO_GLYPH_UNKNOWN_FLAG
_LETTER_CATEGORIES = ("L", "S", "N")  # Unicode's letters, symbols and numbers
_MOST_SCRIPTS_TRIED = 30  # each takes the laying out of a page


def without_missing_letters(html: str) -> str:
    """The HTML with each such letter as its code point, so that names can still be told apart, and a notice why."""
    scripts = _missing_scripts(html)
    if not scripts:
        return html

    def shown(found: re.Match[str]) -> str:
        letter = found[0]
        return f"[{ord(letter):X}]" if _script_of(letter) in scripts else letter

    names = ", ".join(scripts).title().replace("Cjk", "CJK")
    notice = (
        f"No installed font has some letters of your labels or names ({names}), so they are"
        " shown by their Unicode numbers. Install a font that has them, such as Noto, or use the Word or CSV report."
    )
    html = re.sub(_BEYOND_THE_USUAL, shown, html)
    return html.replace(_PLACE_FOR_NOTICE, f'<p class="notice">{notice}</p>')


def _missing_scripts(html: str) -> list[str]:
    """The scripts in use that no font has, judged by one letter of each."""
    unusual = sorted(set(re.findall(_BEYOND_THE_USUAL, html)))
    letters = [letter for letter in unusual if unicodedata.category(letter).startswith(_LETTER_CATEGORIES)]
    letter_by_script = {_script_of(letter): letter for letter in letters}
    scripts = list(letter_by_script)[:_MOST_SCRIPTS_TRIED]
    return sorted(script for script in scripts if _is_missing(letter_by_script[script]))


@lru_cache(maxsize=256)
def _is_missing(letter: str) -> bool:
    """Pango's own answer, from laying the letter out."""
    page = HTML(string=f"<p>{letter}").render().pages[0]
    for box in page._page_box.descendants():
        if layout := getattr(box, "pango_layout", None):
            layout.reactivate(box.style)
            line, _ = layout.get_first_line()
            if line.runs == ffi.NULL:
                return False
            glyphs = line.runs.data.glyphs
            if not glyphs:
                return False
            return any(glyphs.glyphs[index].glyph & _UNKNOWN_GLYPH for index in range(glyphs.num_glyphs))
    return False


def _script_of(letter: str) -> str:
    """The first word of its Unicode name, such as CJK or THAI."""
    return unicodedata.name(letter, "unnamed").split()[0]
