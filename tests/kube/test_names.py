from hypothesis import example, given
from hypothesis import strategies as st

from policies.kube import names

_PIECES = ["a", "B", "1", "-", "_", ".", "/", "\n", " ", "é", "x" * 62, "y." * 126]
texts = st.lists(st.sampled_from(["a", "a.b/c", ""]) | st.lists(st.sampled_from(_PIECES), max_size=4).map("".join))


@given(texts)
@example([])
@example([""])
@example(["a\nb"])
@example(["a\n"])
@example(["x" * 63, "x" * 64])
@example([f"{'y' * 253}/a"])
@example([f"{'y' * 254}/a"])
@example(["a", "b/c", "B/c"])
def test_checking_many_texts_at_once_agrees_with_checking_each(several):
    assert names.are_label_values(several) == all(map(names.is_label_value, several))
    assert names.are_qualified_names(several) == all(map(names.is_qualified_name, several))
