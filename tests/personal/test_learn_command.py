import pytest

from spamward import Filter


@pytest.fixture
def scores(inbox):
    return lambda: [result.score for result in Filter().scan_paths(inbox)]


@pytest.fixture
def promotion(sorted_mail):
    return sorted_mail / "ham" / "3.eml"


@pytest.mark.parametrize(("name", "label"), [("ham/3.eml", "spam"), ("spam/6.eml", "ham")])
def test_one_correction_turns_that_verdict_and_no_other(cli, sorted_mail, name, label):
    def verdicts():
        return {each.source: each.verdict for each in Filter().scan_paths(sorted_mail)}

    before = verdicts()
    assert cli("learn", f"--{label}", sorted_mail / name) == (0, b"1 learned\n", "")
    assert verdicts() == before | {str(sorted_mail / name): label}


def test_a_correction_teaches_the_sender_as_well_as_the_words(cli, promotion):
    head = promotion.read_bytes().partition(b"\n\n")[0].replace(b"Subject: Spring", b"X: Spring")
    later = head + b"\nSubject: Tents\n\n<p>Tents have arrived.</p>"
    stranger = later.replace(b"fellgate.example", b"fellgate.test")
    before = [result.points for result in Filter().scan_many([later, stranger])]
    cli("learn", "--spam", promotion)
    after = [result.points for result in Filter().scan_many([later, stranger])]
    assert after[0] - before[0] > max(after[1] - before[1], 0) + 1


@pytest.mark.parametrize(("taught", "other"), [("spam", "ham"), ("ham", "spam")])
def test_teaching_one_class_does_not_tip_the_other(cli, sorted_mail, taught, other):
    cli("learn", f"--{taught}", sorted_mail / taught)
    assert {result.verdict for result in Filter().scan_paths(sorted_mail / other)} == {other}


def test_a_message_counts_once_in_whatever_form_it_returns(cli, promotion, scores):
    raw = promotion.read_bytes()
    cli("learn", "--spam", promotion)
    once = scores()
    in_mbox = b"From news@fellgate.example Tue Mar  3 07:00:11 2026\nStatus: RO\n" + raw + b"\n"
    for form in (raw, raw.replace(b"\n", b"\r\n"), in_mbox, cli("filter", stdin=raw).out):
        assert cli("learn", "--spam", "-", stdin=form).text == "1 already known\n"
    assert scores() == once


def test_the_opposite_label_replaces_the_first(cli, promotion, scores):
    cli("learn", "--ham", promotion)
    as_ham = scores()
    assert cli("learn", "--spam", promotion).text == "1 relabelled\n"
    assert scores() != as_ham
    cli("learn", "--ham", promotion)
    assert scores() == as_ham


def test_forgetting_restores_the_scores_exactly(cli, promotion, sorted_mail, scores):
    untaught = scores()
    cli("learn", "--spam", sorted_mail / "spam")
    taught = scores()
    cli("learn", "--spam", promotion)
    assert untaught != taught != scores()
    assert cli("learn", "--forget", promotion).text == "1 forgotten\n"
    assert scores() == taught
    assert cli("learn", "--forget", sorted_mail).text == "6 forgotten, 6 never learned\n"
    assert scores() == untaught


def test_the_order_of_learning_does_not_matter(cli, sorted_mail, scores):
    cli("learn", sorted_mail)
    at_once = scores()
    cli("learn", "--forget", sorted_mail)
    cli("learn", "--spam", *sorted((sorted_mail / "spam").iterdir(), reverse=True))
    cli("learn", "--ham", sorted_mail / "ham")
    assert scores() == at_once


def test_corrections_carry_over_to_another_model(cli, promotion, sorted_mail, tmp_path):
    cli("learn", "--spam", promotion)
    others = [path for path in sorted(sorted_mail.glob("ham/*")) if path != promotion]
    cli("train", "--spam", sorted_mail / "spam", "--ham", *others, "--out", tmp_path / "model")
    assert Filter(tmp_path / "model", personal=False).scan(promotion).verdict != "spam"
    assert Filter(tmp_path / "model").scan(promotion).verdict == "spam"


def test_corrections_follow_a_new_threshold(cli, configure, promotion):
    cli("learn", "--spam", promotion)
    configure("spam_threshold = 0.9999")
    assert Filter().scan(promotion).verdict == "spam"


def test_an_unreadable_file_is_skipped_and_the_rest_are_learned(cli, promotion):
    run = cli("learn", "--spam", "-", promotion, "--json", stdin=b"%PDF-1.7\n")
    assert (run.status, run.record["added"], run.record["skipped"]) == (0, 1, 1)
    assert "PDF" in run.err


@pytest.mark.parametrize("option", ["--ham", "--sent", "--forget"])
def test_a_mistyped_path_stops_learning_before_it_starts(cli, promotion, home, option):
    run = cli("learn", "--spam", promotion, option, "absent")
    assert run.status == 1 and "absent" in run.err and not home.exists()
