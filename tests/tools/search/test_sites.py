import pytest
from hypothesis import given
from hypothesis import strategies as st

from dkfnd import InputError
from dkfnd.tools.search.sites import Sites
from support import shared


@pytest.mark.parametrize(
    ("url", "name", "standing"),
    [
        ("https://www.theonion.com/a", "theonion.com", "satire"),
        ("https://www.newyorker.com/humor/a", "newyorker.com", "satire"),
        ("https://www.newyorker.com/humorless", "newyorker.com", "established"),
        ("https://news.bbc.co.uk/a", "bbc.co.uk", "established"),
        ("https://web.archive.org/web/2020/https://www.snopes.com/a", "snopes.com", "fact_checker"),
        ("https://www.cdc.gov/a", "cdc.gov", "official"),
        ("https://reuters.com.hoax.example/a", "hoax.example", "unknown"),
        ("https://reuters.com@hoax.example/reuters.com", "hoax.example", "unknown"),
        ("https://notreuters.com/a", "notreuters.com", "unknown"),
        ("", "", "unknown"),
    ],
)
def test_a_site_is_known_by_its_most_specific_entry_and_not_by_a_lookalike(url, name, standing):
    site = Sites().of(url)
    assert (site.name, site.standing) == (name, standing)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "domain,standing\nlocal.example,trusted\nreuters.com,distrust\n"),
        ("a.csv", "Our list\n\nSite;Standing\nhttps://www.Local.example/;TRUST\n\n*.reuters.com;Unreliable\n"),
        (
            "a.jsonl",
            '{"domain": "local.example", "standing": "trusted"}\n{"domain": "reuters.com", "category": "fake"}\n',
        ),
    ],
)
def test_the_users_list_wins_however_it_is_saved(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    sites = Sites([str(tmp_path / name)])
    assert [sites.of(f"https://{host}/a").standing for host in ("x.local.example", "reuters.com")] == [
        "trusted",
        "unreliable",
    ]


def test_a_score_ranks_a_publisher_and_does_not_make_satire_news(tmp_path):
    (path := tmp_path / "scores.csv").write_text("domain,pc1\ngood.example,0.9\npoor.example,0.1\ntheonion.com,0.9\n")
    standings = [Sites([str(path)]).of(host).standing for host in ("good.example", "poor.example", "theonion.com")]
    assert standings == ["established", "unreliable", "satire"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("domain,standing\na.example,great\n", "line 2"),
        ("domain,score\na.example,87\n", "0 to 1"),
        ("", "no sites|header"),
    ],
)
def test_a_list_that_cannot_be_understood_is_refused(tmp_path, content, cause):
    (path := tmp_path / "sites.csv").write_text(content)
    with pytest.raises(InputError, match=cause):
        Sites([str(path)])


def test_lins_list_is_read_as_it_is():
    assert Sites([str(shared("sites/lin2023.jsonl"))]).of("https://charitynavigator.org").standing == "established"


@given(st.text(max_size=40))
def test_any_link_has_a_site(url):
    assert Sites().of(f"https://a.example/{url}").name == "a.example"
    assert Sites().of(url).standing
