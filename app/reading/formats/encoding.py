"""Text in any encoding to UTF-8, without loss, and the question to ask where the letters then look wrong."""

import re
from collections.abc import Iterable, Sequence

from ...errors import Answer, Problem, refusal
from ...text import clipped, printable, quoted

# Latin-1 takes any bytes and keeps them apart, so no letter is replaced, and no detector that is installed has a say.
WESTERN = ("windows-1252", "latin-1")
_SCRIPTS = {
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp949": "Korean",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp1250": "Central European",
    "cp1254": "Turkish",
}
# What other scripts turn into, and no Western word has: only accents, three in a row, or a symbol among the letters.
_NOT_WESTERN = re.compile(r"^[^\x00-\x7f]{2,}$|[^\x00-\x7f]{3}|[\x80-\x9f]|[a-z][³¹¿][a-z]")
_UTF8_READ_AS_WESTERN = re.compile("[a-z]Ã[\xa1-\xbf]|Ã[\xa1-\xbf][a-z]")  # as dÃ©cÃ¨s is
_TEXTS_SHOWN = 3


def as_utf8(data: bytes, stated: str | None) -> tuple[bytes, str | None]:
    """The text as UTF-8, and the name of the encoding that it was in. That is None for plain ASCII."""
    if stated:
        try:
            return data.decode(stated).encode(), stated
        except LookupError:
            advice = "Try utf-8, cp1252, shift_jis or gbk."
            raise refusal(f"{quoted(stated)} is not an encoding of text. {advice}", "encoding") from None
        except ValueError:
            raise refusal(f"The text cannot all be read as {quoted(stated)}. Try another.", "encoding") from None
    if data.isascii():  # it is UTF-8 already, and converting a large file would copy it twice
        return data, None
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", *WESTERN])
    return (decoded.unicode_markup or "").encode(), decoded.original_encoding


def doubt_about_letters(texts: Iterable[str], read_as: str) -> Problem | None:
    """A doubt if some names or cells, which were read in a Western encoding, are hardly Western."""
    foreign = [text for text in dict.fromkeys(text.strip() for text in texts) if not text.isascii()]
    western = Answer(f"Western European: {_shown(foreign)}", {"encoding": (read_as,)})
    if mixed := [text for text in foreign if _UTF8_READ_AS_WESTERN.search(text)]:
        message = f"The file mixes UTF-8 with another encoding, which garbles {quoted(mixed)}. Save it all as UTF-8."
        return Problem(message, "encoding", [western])
    if not any(_NOT_WESTERN.search(text) for text in foreign):
        return None
    answers = []
    for encoding, script in _SCRIPTS.items():
        try:
            reread = [text.encode(read_as).decode(encoding) for text in foreign]
        except UnicodeError:
            continue
        answers.append(Answer(f"{script}: {_shown(reread)}", {"encoding": (encoding,)}))
    message = "The file is not in UTF-8. In which encoding does it read rightly? If in none, save it again as UTF-8."
    return Problem(message, "encoding", [*answers, western])


def _shown(texts: Sequence[str]) -> str:
    return printable(clipped(", ".join(texts[:_TEXTS_SHOWN])))
