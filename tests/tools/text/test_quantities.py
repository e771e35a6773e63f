import pytest
from hypothesis import given
from hypothesis import strategies as st

from dkfnd.tools.text.quantities import in_another_currency, in_terms_of, lacks_a_figure


@pytest.mark.parametrize(
    ("stated", "found", "read"),
    [
        ("2 million people", "3,000 of 1,987,412 people", "3,000 of 2 million people"),
        ("$4.5 billion", "$4,480m", "$4.5 billion"),
        ("31%", "31.2 per cent", "31%"),
        ("5 miles", "8.05 kilometres", "5 miles"),
        ("86 degrees Fahrenheit", "30C", "86 degrees Fahrenheit"),
        ("5 miles", "16.1 km", "10.0 miles"),
    ],
)
def test_a_figure_that_rounds_or_converts_is_put_in_the_claims_terms(stated, found, read):
    assert in_terms_of(f"It is {stated}.", f"We found {found}.") == f"We found {read}."


@pytest.mark.parametrize(
    ("stated", "found"),
    [
        ("2 million", "1,600,000"),
        ("more than 2 million", "1,987,412"),
        ("2000", "1998"),
        ("50", "48"),
        ("$4.5 billion", "$4.5 million"),
        ("$100", "£100"),
        ("11%", "11.9%"),
    ],
)
def test_a_figure_that_differs_is_left_to_differ(stated, found):
    assert in_terms_of(f"It was {stated}.", f"It was {found}.") == f"It was {found}."


def test_currencies_are_told_apart():
    assert in_another_currency("It costs $799.", "It costs 949 euros.")
    assert not in_another_currency("It costs $799.", "It costs £700, or 899 dollars.")


@given(st.text("0123456789,.$% kmCbn", max_size=40), st.text("0123456789,.$% kmFbn", max_size=40))
def test_any_text_is_read_and_one_without_figures_changes_nothing(statement, passage):
    assert bool(in_terms_of(statement, passage)) == bool(passage)
    assert in_terms_of("No figure.", passage) == passage


def test_figures_are_compared_across_scripts_and_separators():
    assert not lacks_a_figure("١٢ ألف، 1.500,5 y 11 916 737 por COVID-19", "12 thousand, 1,500.5 and 11,916,737")
    assert lacks_a_figure("8,9 millions en 1966", "8.9 million in 1967")
