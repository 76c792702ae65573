from dbt_vocab.vocabulary.rules import Pattern


def test_a_pattern_that_would_backtrack_is_left_for_the_run_to_judge():
    pattern = Pattern(origin="cd", regex="([A-Z]+ ?)+")
    assert pattern.admits("UNITEDSTATESOFAMERICAANDTHEOTHERS.")
    assert not pattern.admits("USA.")
