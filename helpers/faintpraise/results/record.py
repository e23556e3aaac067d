"""What every record of the results shares."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, model_validator

from faintpraise.plumbing.atomic import plain
from faintpraise.stats.contrasts import Contrast

# None stands for undefined, untested or withheld.
Number = float | None
Count = int | None
# A row that goes into a table as it is.
Row = dict[str, Any]


class Record(BaseModel):
    """Named values, of which only those that were given are stored.

    A class declares the values that the package reads. Any others are kept, and stored again.
    """

    model_config = ConfigDict(extra="allow", protected_namespaces=())

    @model_validator(mode="before")
    @classmethod
    def _without_numpy_or_nan(cls, given: Any) -> Any:
        return plain(given)

    def __or__(self, other: "Record") -> Self:
        """A copy with what `other` was given, also inside the records that both hold."""
        changes = {}
        for name in other.model_fields_set:
            ours = getattr(self, name, None)
            theirs = getattr(other, name)
            if isinstance(ours, Record) and isinstance(theirs, Record):
                theirs = ours | theirs
            changes[name] = theirs
        return self.model_copy(update=changes)

    def row(self) -> Row:
        """The values that were given, in JSON's own types."""
        return plain(self.model_dump(exclude_unset=True, by_alias=True))


class Compared(Record):
    """A record about one comparison.

    Attributes:
        column: The column of groups, such as "gender".
        group: The level that is compared. A gap is its value minus the reference's.
        reference: The level that it is compared with.
    """

    column: str = ""
    # The writers' groups of a DataFrame keep their type, and may be numbers.
    group: Any = ""
    reference: Any = ""

    @property
    def pair(self) -> Contrast:
        """The comparison, which can select its rows."""
        return Contrast(self.column, self.group, self.reference)
