"""Letters that no installed font has, which a PDF would print as boxes."""

import re
import unicodedata
from functools import lru_cache

from weasyprint import HTML
from weasyprint.text.ffi import ffi

_PLACE_FOR_NOTICE = "<!-- fonts -->"
_BEYOND_THE_USUAL = "[^\x00-\u052f\u2010-\u2265]"  # DejaVu Sans has Latin, Greek, Cyrillic and our signs
_UNKNOWN_GLYPH = 0x10000000


@lru_cache(maxsize=256)
def _is_missing(letter: str) -> bool:
    """Pango's own answer, from laying the letter out."""
    page = HTML(string=f"<p>{letter}").render().pages[0]
    for box in page._page_box.descendants():
        if layout := getattr(box, "pango_layout", None):
            layout.reactivate(box.style)
            line, _ = layout.get_first_line()
            glyphs = line.runs.data.glyphs if line.runs != ffi.NULL else None
            return bool(
                glyphs and any(glyphs.glyphs[index].glyph & _UNKNOWN_GLYPH for index in range(glyphs.num_glyphs))
            )
    return False


def _script_of(letter: str) -> str:
    return unicodedata.name(letter, "unnamed").split()[0]


def without_missing_letters(html: str) -> str:
    """Each becomes its code point, so that names can still be told apart, and a notice says why."""
    letters = {letter for letter in re.findall(_BEYOND_THE_USUAL, html) if unicodedata.category(letter)[0] in "LSN"}
    one_of_each = {_script_of(letter): letter for letter in sorted(letters)}
    if not (scripts := sorted(script for script, letter in list(one_of_each.items())[:30] if _is_missing(letter))):
        return html
    html = re.sub(
        _BEYOND_THE_USUAL, lambda one: f"[{ord(one[0]):X}]" if _script_of(one[0]) in scripts else one[0], html
    )
    notice = (
        "No installed font has some letters of your labels or names"
        f" ({', '.join(scripts).title().replace('Cjk', 'CJK')}), so they are"
        " shown by their Unicode numbers. Install a font that has them, such as Noto, or use the Word or CSV report."
    )
    return html.replace(_PLACE_FOR_NOTICE, f'<p class="notice">{notice}</p>')
