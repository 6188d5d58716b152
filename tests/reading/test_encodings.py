"""Text in the encodings that spreadsheets save in."""

import pytest

from fourfold.reading.formats.decode import to_text
from tests.support import SIX_CASES, analyse, as_keywords, as_text, figures, refusal_of

SITES = {
    "shift_jis": "東京 大阪 京都 横浜 神戸 札幌 仙台 福岡 広島 千葉 奈良 長崎 金沢 熊本 岡山 さいたま",
    "gbk": "北京 上海 广州 深圳 成都 武汉",
    "big5": "台北 高雄 臺中 新竹 花蓮 桃園",
    "euc_kr": "서울 부산 대구 인천 광주",
    "cp1250": "Łódź Kraków Gdańsk Wrocław",
    "cp1251": "Москва Казань Пермь Омск",
    "cp1252": "Zürich Málaga Besançon Århus",
    "cp1254": "İstanbul Muğla Eskişehir Şanlıurfa Aydın",
    "utf-8": "東京 Zürich",
    "utf-16": "東京 Zürich",
    "utf-16-be": "Москва Омск",
    "utf-32": "東京 Zürich",
}


def with_sites(sites):
    rows = [(label, 0.2 + label / 2, site) for site in sites.split() for label in (0, 1)]
    return as_text(rows, "label,score,site")


@pytest.mark.parametrize("plain_rows", [0, 50_000])
@pytest.mark.parametrize("encoding", SITES)
def test_the_text_is_recovered_wherever_it_stops_being_ascii(encoding, plain_rows):
    text = "1,0.5,x\n" * plain_rows + with_sites(SITES[encoding])
    found, name = to_text(text.encode(encoding), None)
    assert found.decode() == text
    assert to_text(text.encode(encoding), name) == (found, name)


@pytest.mark.parametrize("word", ["é", "à", "café", "España", "Genève", "µg/L", "°C", "€", "£5", "l’été", "–", "±"])
def test_a_single_western_character_is_enough(word):
    text = f"label,score,note\n1,0.9,{word}\n0,0.1,x\n"
    assert to_text(text.encode("cp1252"), None) == (text.encode(), "cp1252")


def test_ascii_has_no_encoding_to_name():
    assert to_text(SIX_CASES.encode(), None) == (SIX_CASES.encode(), None)


def test_a_stated_encoding_overrules():
    text = with_sites("医院 女")  # in GBK, these bytes happen to be valid UTF-8 too
    assert to_text(text.encode("gbk"), "GBK") == (text.encode(), "GBK")


@pytest.mark.parametrize("name", ["klingon", "zip", "hex", "rot13", "unicode_escape", "idna", "undefined"])
def test_what_is_no_encoding_of_text_is_refused(name):
    assert refusal_of(SIX_CASES, encoding=name).problems[0].field == "encoding"


@pytest.mark.parametrize("wrong", ["utf-8", "ascii", "cp1252", "latin-1"])
def test_bytes_that_do_not_fit_are_asked_about_with_samples(wrong):
    text = with_sites(SITES["shift_jis"] + " 竹内 ニュース")
    (problem,) = refusal_of(text.encode("shift_jis"), encoding=wrong, group_column="site").problems
    assert problem.field == "encoding"
    answer = next(answer for answer in problem.answers if "東京" in answer.text)
    report = analyse(text.encode("shift_jis"), group_column="site", **as_keywords(answer.options))
    assert figures(report) == figures(analyse(text, group_column="site"))


def test_text_that_is_cut_inside_a_character_is_refused():
    assert refusal_of(SIX_CASES.encode("utf-16")[:-1]).problems[0].field == "encoding"
