"""What a browser without script sees in a page, and sends from it."""

from bs4 import BeautifulSoup


def soup(reply):
    return BeautifulSoup(reply.text, "html.parser")


def headline(reply):
    return [figure.text for figure in soup(reply).select(".headline .figure")]


def sent_by(form):
    """From a form as it stands."""
    fields = {}
    for control in form.select("input[name]:not([type=file]), select[name]"):
        if control.name == "select":
            fields.setdefault(control["name"], []).append((control.select_one("[selected]") or control.option)["value"])
        elif control.get("type") not in ("checkbox", "radio") or control.has_attr("checked"):
            fields.setdefault(control["name"], []).append(control["value"])
    return fields


def confirm(visitor, screen, *answers, roles=None, **fields):
    """Send the Check your data screen, with the radio buttons whose labels start so, and with some columns' roles."""
    form = soup(screen).find(id="check")
    for text in answers:
        radios = form.select("[type=radio]")
        radio = next(one for one in radios if one.get("aria-label", one.parent.text.strip()).startswith(text))
        fields[radio["name"]] = radio["value"]
    for title, role in (roles or {}).items():
        fields[next(one["for"] for one in form.select(".column label") if one.text == title)] = role
    return visitor.post(form["action"], **sent_by(form) | fields)


def submit(visitor, page, button, **fields):
    """Press the button with this text, after changing some of its form's fields."""
    document = soup(page)
    pressed = document.find("button", string=button) or document.find("button", {"aria-label": button})
    form = document.find(id=pressed["form"]) if pressed.has_attr("form") else pressed.find_parent("form")
    sent = sent_by(form)
    for control in document.select(f"[form={form.get('id', 'none')}][name]"):
        if control.name == "select":
            sent[control["name"]] = [(control.select_one("[selected]") or control.option)["value"]]
        elif control.name == "input" and (control.get("type") != "checkbox" or control.has_attr("checked")):
            sent.setdefault(control["name"], []).append(control["value"])
    if pressed.has_attr("name"):
        sent[pressed["name"]] = pressed["value"]
    action = pressed.get("formaction", form["action"])
    return (visitor.post if form.get("method") == "post" else visitor.get)(action, **sent | fields)


def follow(visitor, page, text):
    return visitor.get(soup(page).find("a", string=text)["href"])


def data_screen(visitor, results):
    return follow(visitor, results, "Data")


def replace_rows(visitor, results, rows):
    return submit(visitor, data_screen(visitor, results), "Calculate Now", paste=rows, use="paste")
