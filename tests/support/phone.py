"""Posts drawn as a phone shows them. The apps' layouts are imitations."""

from html import escape

_FRAME = """<body style="margin:0;font:{size}px/1.35 {font};background:{paper};color:{ink}">
<style>.pale {{color:{pale};font-size:13px}}
.row {{display:flex;justify-content:space-between;padding:10px 16px}}</style>
<div class="row" style="font-size:14px"><b>9:41</b><b>5G 87%</b></div>{body}</body>"""
_APPS = (
    """<div class="row"><b style="font-size:19px">Post</b><b>Follow</b></div>
    <div style="padding:8px 16px"><b>{name}</b>
    <div class="pale">@someone_12</div><p>{text}</p>
    <div class="pale">10:32 AM · 4 Mar 24 · <b>1.2M</b> Views</div></div>
    <div class="row"><span>312 Reposts</span><span>48 Quotes</span><span>2,104 Likes</span></div>
    <div class="row pale">Post your reply</div>""",
    """<div style="padding:8px 16px"><b>{name}</b><div class="pale">3h · Public</div><p>{text}</p></div>
    <div class="row pale"><span>Ann Lee and 1.2K others</span><span>340 comments · 55 shares</span></div>
    <div class="row"><span>Like</span><span>Comment</span><span>Send</span><span>Share</span></div>
    <div class="row pale">Write a public comment…</div>""",
    """<div style="padding:8px 16px"><b>{name}</b><div class="pale">tap here for group info</div></div>
    <div style="margin:30px 60px 20px 12px;padding:8px;border-radius:8px;background:#8882">
    <i class="pale">Forwarded many times</i><div>{text}</div>
    <div class="pale" style="text-align:right">10:02</div></div>
    <div class="row pale">Message</div>""",
)
_THEMES = (
    {"paper": "#fff", "ink": "#0f1419", "pale": "#65676b"},
    {"paper": "#111", "ink": "#e7e9ea", "pale": "#8b98a5"},
)


def screenshot(page, text, number):
    """`number` picks the app, light or dark, the type and the file's format."""
    body = _APPS[number % 3].format(name=("Tom Berg", "Orrin Town Watch")[number // 2 % 2], text=escape(text))
    font = ("Liberation Sans", "DejaVu Sans")[number // 6 % 2]
    page.set_content(
        _FRAME.format(body=body, size=15 + number % 4, font=f"'{font}', sans-serif", **_THEMES[number % 2])
    )
    return page.screenshot(full_page=True, **({"type": "jpeg", "quality": 60} if number % 5 == 4 else {}))


PHONE = {"viewport": {"width": 390, "height": 700}, "device_scale_factor": 2}
