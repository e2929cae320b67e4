"""Which tables each kind of result has, and what is recorded of how it was made."""

import pandas as pd

from wordcat_lab.results import Result


def tables_of(result: Result) -> dict[str, pd.DataFrame | pd.Series]:
    return {"categories": result.categories}
