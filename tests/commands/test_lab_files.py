"""Files as labs save them give the scores of the clean file, or a message with the flag that settles them."""

import io
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from pytest import approx

IBEX_HEAD = "# Results on Monday.\n#\n# Columns below this comment are as follows:\n# 1. Time.\n# 2. Item number.\n"
IBEX = f"""{IBEX_HEAD}# 3. Word number.\n# 4. Word.\n9,1,2,left%2C\n9,1,1,Guests\n9,1,3,sadly.
{IBEX_HEAD}# 3. Question (NULL if none).\n9,1,Who left?\n"""
IBEX_IN_GROUPS = """# The lines below this comment are in groups of 2.\n#
# Line 1:\n#     Col. 1: Item number.\n#     Col. 2: Word number.\n#     Col. 3: Word.
# Line 2:\n#     Col. 1: Item number.\n#     Col. 2: Answer.\n1,1,Go.\n1,Yes\n2,1,Stay.\n2,No\n"""
PCIBEX = f"""{IBEX_HEAD}# 3. PennElementType.\n# 4. Parameter.\n# 5. Value.\n# 6. Comments.
9,1,PennController,_Trial_,Start,NULL\n# 6. Reading time.\n# 7. Comments.
9,1,Controller-DashedSentence,1,Guests,300,\n9,1,Controller-DashedSentence,2,left.,310,\n"""
TOKENS = [("1", "Vamos", "_"), ("2-3", "al", "_"), ("2", "a", "_"), ("3", "el", "_"), ("4", "mar", "SpaceAfter=No")]
CONLLU = "".join(f"{id}\t{form}" + "\t_" * 7 + f"\t{misc}\n" for id, form, misc in [*TOKENS, ("5", "+", "_")])
DESIGN = "item,c,sentence\n1,a,The dog [ran] home.\n1,b,The dog [is] home.\n"
UNREAD = None


def design(*rows):
    lines = [
        f"{item},{level},{text}" for item, row in enumerate(rows, 1) for level, text in zip("abc", row, strict=False)
    ]
    return "\n".join(["item,c,sentence", *lines])


@pytest.fixture
def run(cli, write):
    def run_on(command, content, model):
        name, file, *flags = shlex.split(command)
        status, output, messages = cli(name, write(file, content), *flags, "--model", model)
        return pd.read_csv(io.StringIO(output)) if status == 0 else None, messages

    return run_on


@pytest.fixture
def scores(run, tiny):
    def scores_of(command, content):
        table, messages = run(command, content, tiny("gpt2"))
        assert table is not None, messages
        return table.filter(like="surprisal").to_numpy().ravel().tolist()

    return scores_of


@pytest.mark.parametrize(
    "command, content, clean",
    [
        ("pairs a.csv", "good,bad\nIt\u00a0ran.,*It  run.\n", "good,bad\nIt ran.,It run.\n"),
        ("pairs a.csv", "prefix,good,bad\nNA,It ran,It run\n", "prefix,good,bad\n,It ran,It run\n"),
        *(
            ("pairs a.csv", f"prefix,expected,anomalous\n{row}\n", "prefix,expected,anomalous\nIt,ran,Italy\n")
            for row in ["It,It ran,It Italy", "It ...,It ran,It Italy", "It…,ran,Italy", "It ___.,ran,Italy"]
        ),
        ("pairs a.txt", "False\tIt run\nTrue\tIt ran\n", "good,bad\nIt ran,It run\n"),
        ("pairs a.txt --alternating", "It ran\nIt run\n", "good,bad\nIt ran,It run\n"),
        ("score a.csv --preceding lead", "lead,text\nNA,It ran.\n", "lead,text\n,It ran.\n"),
        ("score a.txt", "sentence\nIt ran.\n", "It ran.\n"),
        ("score a.txt", "plaus;1;It ran.\n", "It ran.\n"),
        ("predict a.csv --top 0", "prefix,target\nThe ____ ran.,dog\n", "prefix,target\nThe,dog\n"),
        ("factorial a.csv", DESIGN.replace("b,", "b,*"), DESIGN),
        ("factorial a.csv", DESIGN.replace(" [", " / [").replace("] ", "] / "), DESIGN),
        ("factorial a.csv", DESIGN.replace(" [", "*").replace("] ", "*"), DESIGN),
        ("factorial a.csv", "item,a,b\n1,The dog [ran] home.,The dog [is] home.\n", DESIGN),
        (
            "suite a.csv --regions",
            "item_number,condition_name,region_number,content\n1,a,1,It\n1,a,2,NA\n1,b,1,*It\n1,b,2,is\n",
            "item_number,condition_name,region_number,content\n1,a,1,It\n1,a,2,\n1,b,1,It\n1,b,2,is\n",
        ),
    ],
)
def test_a_file_gives_the_clean_files_scores(scores, command, content, clean):
    assert scores(command, content) == approx(scores(command, clean), abs=1e-3)


@pytest.mark.parametrize(
    "flags, content",
    [
        ("start verb end", "item,start,verb_a,verb_b,end\n1,The dog,ran,is,home.\n"),
        ("r1 r2 r3 r4 --critical r3", "item,c,r1,r2,r3,r4\n1,a,The,dog,ran,home.\n1,b,*The dog,NA,is,home.\n"),
    ],
)
def test_a_column_for_each_region(scores, flags, content):
    assert scores(f"factorial a.csv --regions {flags}", content) == approx(scores("factorial a.csv", DESIGN), abs=1e-3)


def test_two_contexts_with_one_target(scores, scorer):
    expected = [scorer.words(f"{context} It ran.")["surprisal"][2:].sum() for context in ("A dog.", "A key.")]
    assert scores("pairs a.csv", "context_good,context_bad,target\nA dog.,A key.,It ran.\n") == approx(
        expected, abs=1e-3
    )


@pytest.mark.parametrize(
    "command, content, segments, places",
    [
        ("a.csv --word word", "word_nr,word\n1,A\n3,ran.\n2,dog\n", ["A", " dog", " ran."], [0, 2, 1]),
        ("a.csv --word word", "position,word\nleft,A\nright,dog\n", ["A", " dog"], [0, 1]),
        ("a.csv --word word", "word\nWe\ndid\nn't\n.\n", ["We", " did", "n't", "."], [0, 1, 2, 3]),
        ("a.csv --word word --verbatim", "word\nsp\n.\nsp\n", ["sp", " .", " sp"], [0, 1, 2]),
        ("a.tsv --word w", "t\tw\n0\tsp\n1\twe\n2\t<sil>\n3\tran\n", ["we", " ran"], [UNREAD, 0, UNREAD, 1]),
        ("results --word Word --by 'Item number'", IBEX, ["Guests", " left,", " sadly."], [1, 0, 2, UNREAD]),
        (
            "a.csv --word Word --by 'Item number'",
            IBEX.replace(",", ";").replace("Guests", '"Guests"'),
            ["Guests", " left,", " sadly."],
            [1, 0, 2, UNREAD],
        ),
        ("a.csv --word Value --by 'Item number'", PCIBEX, ["Guests", " left."], [UNREAD, 0, 1]),
        ("a.conllu --word FORM", CONLLU, ["Vamos", " al", " mar", "+"], [0, 1, UNREAD, UNREAD, 2, 3]),
        (
            "a.conllu --word FORM --by sent_id --position ID",
            "# text = Vamos al mar +\n" + CONLLU,
            ["Vamos", " al", " mar", " +"],
            [0, 1, UNREAD, UNREAD, 2, 3],
        ),
    ],
)
def test_a_table_of_words_spells_the_text_that_was_read(scores, scorer, command, content, segments, places):
    bits = scorer.segments([segments], separator="")["surprisal"]
    expected = [np.nan if place is UNREAD else bits[place] for place in places]
    assert scores(f"annotate {command}", content) == approx(expected, abs=1e-3, nan_ok=True)


def test_ibex_lines_in_groups(run, tiny):
    table, _ = run(
        "annotate a.csv --word Word --by 'Item number' --position 'Word number'", IBEX_IN_GROUPS, tiny("gpt2")
    )
    assert (
        table["Answer"].dropna().tolist() == ["Yes", "No"] and table["surprisal"].notna().tolist() == [True, False] * 2
    )


def test_the_output_shows_the_users_cell_and_what_was_scored(run, tiny):
    table, messages = run("pairs a.csv", "good,bad\nIt ran.,*It run.\n", tiny("gpt2"))
    assert table[["bad", "scored_bad"]].iloc[0].tolist() == ["*It run.", "It run."] and "verbatim:" not in messages
    kept, messages = run("pairs a.csv --verbatim", "good,bad\nIt ran.,*It run.\n", tiny("gpt2"))
    assert (
        "scored_bad" not in kept
        and "verbatim:yes" in messages
        and kept["bad_surprisal"][0] != table["bad_surprisal"][0]
    )
    table, _ = run("predict a.csv --top 0", "prefix\nThe ___ ran.\n", tiny("gpt2"))
    assert table[["input_prefix", "prefix"]].iloc[0].tolist() == ["The ___ ran.", "The"]
    table, _ = run("annotate a.csv --word word", "word\nSo%2C\ngo\n.\n", tiny("gpt2"))
    assert table["word"][0] == "So%2C" and "".join(table["scored"]) == "So, go."


TWO_TEXTS = "item,kind,word\n" + "".join(
    f"1,{verb},{word}\n" for verb in ("is", "are") for word in ("The", "key", verb)
)


@pytest.mark.parametrize(
    "command, content, advice",
    [
        ("pairs a.csv", "good,bad\nCafé,Cafe\n".encode("cp1252"), "line 2: this is not text in utf-8"),
        ("pairs a.csv", "good,bad\nIt ran.,NA\n", "row 2: the bad is NA, a missing value"),
        ("pairs a.csv", "prefix,expected,anomalous\nThe __ ran,dog,key\n", "goes on after its blank"),
        ("pairs a.txt", "It ran\nIt run\n", "--alternating"),
        ("pairs a.txt --alternating", "It ran\nIt run\nIt is\n", "row 3: this text has no partner"),
        ("score a.csv", "context,text\nA dog came.,It ran.\n", "--preceding context"),
        ("factorial a.csv", "item,context,sentence\n1,A dog came.,It [ran].\n1,A key fell.,It [ran].\n", "--preceding"),
        ("factorial a.csv", "item,start,verb_a,verb_b\n1,It,ran,is\n", "--regions start verb "),
        ("annotate a.csv --word word --by item", TWO_TEXTS, "Give --by item kind"),
        ("annotate a.csv --word word", TWO_TEXTS, "add --by kind"),
        ("annotate a.csv --word word", "item,word\n1,dog\n2,key\n", "add --by item"),
        ("annotate a.csv --word word", "word\nIt\nran\nIt\nran\n", "repeats itself"),
    ],
)
def test_what_could_be_read_in_two_ways_is_refused_before_the_model_loads(run, command, content, advice):
    table, message = run(command, content, ".")
    assert table is None and advice in message and message.count("\n") == 1


def test_columns_that_only_look_doubtful_pass(scores):
    story = "story,sentence,word\n1,1,The\n1,1,dog\n1,1,ran.\n1,2,The\n1,2,key\n1,2,fell.\n"
    assert scores("annotate a.csv --word word --by story", story) == approx(
        scores("score a.txt", "The dog ran. The key fell.")
    )
    assert scores("score a.csv", "context,text\nneutral,It ran.\n") == approx(scores("score a.txt", "It ran."))


@pytest.mark.parametrize(
    "command, content, column, summary",
    [
        ("pairs a.csv", "good,bad\nIt 猫,It 狗\nIt ran,It is\n", "outcome", "of 1 correct.*0 tied. 1 pair.s. without"),
        ("pairs a.csv", "good,bad\nIt 猫,It 狗\n", "outcome", "0 of 0 correct; 0 tied"),
        ("score a.txt --unit sentence", "It 猫\nIt ran\n", "surprisal", "Scored 1 sentence.*1 sentence.s. without"),
        (
            "factorial a.csv",
            design(["A [猫]", "A [is]"], ["It [ran]", "It [is]"]),
            "surprisal",
            "1 item.s. without a score.\ncritical.* 1 item\n",
        ),
        ("factorial a.csv", design(["A [猫]", "A [is]"]), "surprisal", "1 item.s. without a score"),
        *(
            (
                f"suite a.csv --formula '(*;%a%) < (*;%b%)' {flag}",
                "item_number,condition_name,region_number,content\n"
                "1,a,1,It 猫\n1,a,2,is\n1,b,1,It\n2,a,1,It is\n2,b,1,It\n",
                "passed",
                "of 1 items.* 1 item.s. without",
            )
            for flag in ("", "--no-bos")
        ),
    ],
)
def test_a_text_that_the_model_cannot_read_is_counted_apart(run, tiny, command, content, column, summary):
    table, messages = run(command, content, tiny("llama"))
    assert pd.isna(table[column][0]) and re.search(summary, messages), messages


@pytest.mark.parametrize(
    "content, note",
    [
        (design(["A [ran]", "B [ran]"], ["C [is]", "C [is]"]), "two conditions of item 2 (a and b)."),
        (
            design(["A [ran]", "B [ran]"], ["C [is]", "D [is]"], ["E [sat]", "[F] sat"]),
            "differs in item 3 ('sat', 'F').",
        ),
        (design(["A [is]", "A [are]"], ["B [is]", "B [are]"], ["C [is]", "[C] are"]), "differs in item 3 ('is', 'C')."),
        (design(["A [ran]", "A [ran]", "B [ran]"], ["C [is]", "C [is]", "D [is]"]), None),
        (design(["A [ran]", "A [sat]"], ["B [is]", "B [fell]"], ["C [ate]", "C [hid]"]), None),
    ],
)
def test_a_slip_in_a_design_is_named_before_the_model_loads(run, content, note):
    notes = [line for line in run("factorial a.csv", content, ".")[1].splitlines() if line.startswith("Note")]
    assert [line.endswith(note) for line in notes] == [True] * bool(note)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command, content, column, row, bits",
    [
        ("annotate a.csv --word w", "word_nr,w\n1,The\n3,farmer\n2,old\n", "surprisal", 2, 11.25),
        ("annotate a.csv --word w", "w\nAfter\nthe\nguests\nleft%2C\nthe\n", "surprisal", 3, 7.67),
        ("annotate a.csv --word w", "w\nsp\nwe\ntook\nthe\nearly\nsp\ntrain\nto\n", "surprisal", 6, 8.36),
        ("score a.txt", "The baker*sold*the loaf.\nThe baker*sang*the loaf.\n", "surprisal", 2, 10.03),
        ("predict a.csv --top 0", "prefix,target\nHe stirred his tea with a ____.,spoon\n", "surprisal", 0, 8.72),
        (
            "pairs a.csv",
            "prefix,expected,anomalous\nThe child ate the ...,The child ate the apple,The child ate the chair\n",
            *("good_surprisal", 0, 8.03),
        ),
        (
            "pairs a.csv",
            "context_good,context_bad,target\n"
            "The glass fell on the tiles.,The towel fell on the tiles.,It shattered.\n",
            *("bad_surprisal", 0, 15.39),
        ),
    ],
)
def test_distilgpt2s_bits(run, command, content, column, row, bits):
    assert run(command, content, "distilbert/distilgpt2")[0][column][row] == approx(bits, abs=0.01)
