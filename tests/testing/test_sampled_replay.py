import pytest

from vconsole.testing import record, replay, wait


@pytest.mark.parametrize(("spoiled", "noticed"), [(3, False), (4, True), (10, True)])
def test_only_each_nth_picture_and_the_last_are_compared(tmp_path, spoiled, noticed):
    file = tmp_path / "run.vrec"
    record("hello", file, wait(10))
    lines = file.read_text().splitlines()
    lines[spoiled] = "0000 0000 00000000"
    file.write_text("\n".join(lines))
    if noticed:
        with pytest.raises(AssertionError, match=f"from frame {spoiled}"):
            replay("hello", file, every=4)
    else:
        assert replay("hello", file, every=4).steps == 10


def test_a_stride_below_one_is_refused():
    with pytest.raises(ValueError, match="give 1 or more"):
        replay("hello", "unread.vrec", every=0)
