"""An xlsx file whose words are all text cells, and which records no clock time."""

import io
import math
import re
import zipfile
from collections.abc import Mapping
from datetime import datetime
from numbers import Real
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

MOST_ROWS, MOST_COLUMNS, MOST_LETTERS = 1_048_575, 16_384, 32_767
# XML can't hold these characters. The format spells them _x0001_, and guards that spelling too.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    for name, rows in sheets.items():
        if len(rows) > MOST_ROWS or rows.shape[1] > MOST_COLUMNS:
            raise ValueError(
                f"The table {name!r} has {len(rows):,} rows and {rows.shape[1]:,} columns, and a "
                f"sheet holds {MOST_ROWS:,} and {MOST_COLUMNS:,}. Write it as .csv or .tsv."
            )
    book = Workbook(write_only=True)
    book.properties.creator = "Wordcat Lab"
    book.properties.created = book.properties.modified = datetime(1980, 1, 1)
    for name, rows in (sheets or {"table": pd.DataFrame()}).items():
        _fill(book.create_sheet(re.sub(r"[\\/*?:\[\]']", " ", str(name))[:31]), rows)
    dated, undated = io.BytesIO(), io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(dated, "w")).save()
    with zipfile.ZipFile(dated) as old, zipfile.ZipFile(undated, "w") as new:
        for member in old.namelist():
            new.writestr(zipfile.ZipInfo(member), old.read(member), zipfile.ZIP_DEFLATED)
    return undated.getvalue()


def _fill(sheet: Any, rows: pd.DataFrame) -> None:
    sheet.freeze_panes = "A2"
    for number, (name, column) in enumerate(rows.head(200).items(), 1):
        longest = max(len(str(value)) for value in [name, *column])
        sheet.column_dimensions[get_column_letter(number)].width = min(max(longest + 2, 9), 70)
    header = [_text(sheet, name) for name in rows.columns]
    for cell in header:
        cell.font = Font(name="Calibri", size=11, bold=True)
    sheet.append(header)
    for row in rows.astype(object).itertuples(index=False, name=None):
        sheet.append([_cell(sheet, value) for value in row])


def _cell(sheet: Any, value: Any) -> Any:
    if pd.isna(value) is True:
        return None
    if isinstance(value, Real) and math.isfinite(value):
        return value
    return _text(sheet, str(value))


def _text(sheet: Any, text: str) -> Any:
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    cell = WriteOnlyCell(sheet, text if len(text) <= MOST_LETTERS else text[:32_000] + "…")
    cell.data_type = "s"
    if not text[:1].isalpha():
        cell.quotePrefix = True  # it stays text when someone edits the cell, too
    return cell
