import pytest

from dbt_vocab.errors import VocabError
from dbt_vocab.project.column_list import read_column_list

CLEAN = 'model,column,data_type\norders,amt_total,"decimal(9,2)"\norders,note,\n'


def read(tmp_path, content):
    (tmp_path / "columns.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    tables = read_column_list(tmp_path / "columns.csv")
    return [(table.label, column.name, column.data_type) for table in tables for column in table.columns]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('"', ""),
        'model,column,data_type,comment\norders,amt_total,"decimal(9,2)","two\nlines"\norders,note,,\n',
        "Export\n\nTABLE_NAME;COLUMN_NAME;DATA_TYPE\n;;\norders;amt_total;decimal(9,2)\norders; note ;\n",
        "Column\tData Type\tModel\namt_total\tdecimal(9,2)\torders\nnote\t\torders",
    ],
)
def test_a_list_as_people_save_it(tmp_path, text):
    assert read(tmp_path, text) == [("orders", "amt_total", "decimal(9,2)"), ("orders", "note", None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "columns.csv:1: there is no header"),
        ("model,column\n", "lists no columns"),
        (CLEAN + "orders\n", "columns.csv:4: the row does not have one model and one column"),
        (CLEAN + 'orders,n_a,"integer\norders,n_b,text\n', "columns.csv:4: a quote is not closed"),
        pytest.param("model,column," + "x" * 200_000, "columns.csv:1: field larger", id="long header"),
        ((CLEAN + "orders,größe,\n").encode("cp1252"), "columns.csv:4: the text is not UTF-8"),
    ],
)
def test_a_bad_list(tmp_path, content, message):
    with pytest.raises(VocabError, match=message):
        read(tmp_path, content)
