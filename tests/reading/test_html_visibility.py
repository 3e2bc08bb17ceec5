"""What the reader of an HTML message sees, and what is hidden from them."""

import pytest
from handmade import flat, html_part, seen

from spamward.mail.message import parse

HIDING_STYLES = [
    "display:none",
    "DISPLAY : NONE !important",
    "display:none!important;display:block",
    "display:/* x */none",
    "visibility:hidden",
    "visibility:collapse",
    "opacity:0",
    "opacity:.01",
    "font-size:0",
    "font-size:1px",
    "font-size:1pt",
    "font-size:0.05em",
    "font-size:5%",
    "font:0/0 serif",
    "font:700 1px Arial",
    "color:#fff",
    "color:#FEFEFE",
    "color:white",
    "color:snow",
    "color:rgb(255, 255, 255)",
    "color:rgb(100%,100%,100%)",
    "color:transparent",
    "color:rgba(0,0,0,0)",
    "color:#00000000",
    "color:#123456;background:#123456",
    "color:navy;background-color:#000080",
    "background-color:black",
    "max-height:0;overflow:hidden",
    "width:1px;height:1px;overflow:hidden",
    "position:absolute;left:-9999px",
    "position:fixed;top:-2000px",
    "position:absolute;clip:rect(0,0,0,0)",
    "text-indent:-9999px",
    "margin-left:-5000px",
    "transform:scale(0)",
]
HIDING_PAGES = [
    *(f'<div style="{style}">WORDS</div>' for style in HIDING_STYLES),
    "<p hidden>WORDS</p>",
    '<font color="#ffffff">WORDS</font>',
    "<font color=ffffff>WORDS</font>",
    '<table bgcolor="#336699"><tr><td><font color="#336699">WORDS</font></table>',
    '<div style="display:none"><p style="display:block"><b>WORDS</b></p></div>',
    '<div style="color:#fff"><p><span style="color:inherit">WORDS</span></p></div>',
    '<div style="font-size:0"><span style="font-size:2em">WORDS</span></div>',
    '<div style="display&#58;none">WORDS</div>',
    '<a href="https://example.com" style="color:#fff">WORDS</a>',
    "<style>.x{display:none}</style><p class=x>WORDS</p>",
    "<style>#x, h6 {font-size:0}</style><p id=x>WORDS</p>",
    "<style><!-- div i {color:white} --></style><div><i>WORDS</i></div>",
    "<style>@media screen{.x{display:none}}</style><p class=x>WORDS</p>",
    "<style>.x{display:none} b{display:block}</style><b class=x>WORDS</b>",
    "<style>p::{color:red} .x{display:none}</style><p class=x>WORDS</p>",
    "<p class=x>WORDS</p><style>.x{display:none}</style>",
]
SHOWING_STYLES = [
    "display:none;display:block",
    "opacity:.6",
    "font-size:9px",
    "font-size:xx-small",
    "font-size:.7em",
    "font:400 14px/0 Arial",
    "line-height:0",
    "color:#999",
    "color:#fff;background:#1a73e8",
    "color:#fff;background:url(sky.jpg)",
    "color:#fff;background-image:linear-gradient(red,blue)",
    "color:var(--ink)",
    "background-color:#fff",
    "background:transparent",
    "border-color:#fff",
    "height:0",
    "max-height:400px;overflow:hidden",
    "margin-left:-12px",
    "left:-9999px",
    "mso-hide:all",
]
SHOWING_PAGES = [
    *(f'<div style="{style}">WORDS</div>' for style in SHOWING_STYLES),
    '<div style="font-size:0"><div style="font-size:15px">WORDS</div></div>',
    '<div style="visibility:hidden"><i style="visibility:visible">WORDS</i></div>',
    '<div style="color:#fff"><p style="color:#222">WORDS</p></div>',
    '<div style="color:#fff"><a href="https://example.com">WORDS</a></div>',
    '<table bgcolor="#000"><tr><td><font color="white">WORDS</font></table>',
    '<table><tr><td background="sky.jpg" style="color:#fff">WORDS</table>',
    "<style>.b{background:#c00}</style><p class=b><b style='color:#fff'>WORDS</b></p>",
    "<style>.x{display:none}</style><p class=x style='display:block'>WORDS</p>",
    "<style>.x{display:none}</style><p class=xy>WORDS</p>",
    "<style>/* p{display:none} */</style><p>WORDS</p>",
    "<style>@media (max-width:600px){.x{display:none}}</style><p class=x>WORDS</p>",
    "<style>@media print{.x{display:none}}</style><p class=x>WORDS</p>",
    "<style>@media (prefers-color-scheme:dark){.x{color:#fff}}</style><p class=x>WORDS</p>",
    "<style>.x:hover{color:#fff}</style><p class=x>WORDS</p>",
    "<!--[if !mso]><!--><p>WORDS</p><!--<![endif]-->",
    "<noscript>WORDS</noscript>",
]


def read_between_lines(markup):
    read = parse(html_part(f"<h1>Before</h1>{markup.replace('WORDS', 'quince jam')}<h1>After</h1>"))
    return flat(read.text), read.hidden_text


@pytest.mark.parametrize("markup", HIDING_PAGES)
def test_hidden_text_is_kept_apart(markup):
    assert read_between_lines(markup) == ("Before After", "quince jam")


@pytest.mark.parametrize("markup", SHOWING_PAGES)
def test_honest_text_stays_visible(markup):
    assert read_between_lines(markup) == ("Before quince jam After", "")


@pytest.mark.parametrize(
    "markup",
    [
        "<title>WORDS</title>",
        "<script>// WORDS</script>",
        "<style>/* WORDS */</style>",
        "<template><p>WORDS</p></template>",
        "<!-- WORDS -->",
        "<!--[if mso]><xml><o:Note>WORDS</o:Note></xml><![endif]-->",
        '<img alt="WORDS" src="a.png">',
    ],
)
def test_what_is_never_drawn_is_not_text(markup):
    assert read_between_lines(markup) == ("Before After", "")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<table><tr><td>Pine stool<td>Sent<tr><th>Total</table>", "Pine stool Sent Total"),
        ("<ul><li>eggs<li>milk</ul>one<br>two<hr>three", "eggs milk one two three"),
        ("lot<b>te</b><span><i>ry</i></span> win", "lottery win"),
        ("lot<!-- x -->te<made-up>ry</made-up>", "lottery"),
        ('lot<span style="display:none">zz</span>te<i style="font-size:0">q</i>ry', "lottery"),
        ('cheap<font color="white">x</font>loans', "cheap loans"),
        ('<div style="display:inline">lot</div><div style="display:inline">tery</div>', "lottery"),
        ('<span style="display:block">one</span><span style="display:block">two</span>', "one two"),
        ("Salt&nbsp;&amp; p&#101;pp&#x65;r &euro;3 &lt;b&gt;", "Salt & pepper €3 <b>"),
        ("<p>3 < 4 and <b>never closed", "3 < 4 and never closed"),
        ("<html><body>inside</body></html><p>outside", "inside outside"),
        ('<body bgcolor="black" text="white">night mode', "night mode"),
        ('<body text="#ffffff">filler <font color=red>offer</font>', "offer"),
    ],
)
def test_words_join_and_part_as_on_screen(markup, text):
    assert seen(html_part(markup)) == text


def test_pictures_are_counted_without_tracking_pixels():
    read = parse(html_part('<img src="a.png"><img src="t.gif" width="1" height="1">'))
    assert (read.is_html, read.images, read.text) == (True, 1, "")


@pytest.mark.parametrize(
    ("kind", "asks"), [("password", True), ("PASSWORD", True), ("text", False)]
)
def test_a_password_box_is_noticed(kind, asks):
    assert parse(html_part(f"<form>Sign in <input type={kind}></form>")).asks_password is asks
