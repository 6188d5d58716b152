"""The light theme's chart colours, named as the stylesheet names them. The series follow Okabe and Ito's hues."""

COLOURS = {
    "surface": "#ffffff",
    "ink": "#17212b",
    "muted": "#55616e",
    "line": "#dde2e8",
    "blue": "#0067a5",
    "red": "#c85200",
    "green": "#008763",
    "purple": "#a8508a",
    "amber": "#e69f00",
    "gold": "#8a6a00",
    "faint": "#d3d9e0",
}
SERIES = ("blue", "red", "green", "purple", "gold")
BLOCKS = ("blue", "amber", "ink", "faint")
