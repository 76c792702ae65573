import csv

import pytest


@pytest.fixture
def column_list(tmp_path, monkeypatch):
    """Write a --columns file from {model: "name:type name:type"}, or {model: [(name, type)]}."""
    monkeypatch.chdir(tmp_path)

    def write(models, name="columns.csv"):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["model", "column", "data_type"])
            for model, columns in models.items():
                if isinstance(columns, str):
                    columns = [column.partition(":")[::2] for column in columns.split()]
                writer.writerows([model, *column] for column in columns)
        return name

    return write
