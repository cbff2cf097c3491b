"""The types of a room's rules. They check each value, and tell a type checker and the schema."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Concatenate,
    Generic,
    Literal,
    ParamSpec,
    SupportsIndex,
    TypeAlias,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

from msgspec import Meta

from zjh.errors import RulesError, quote
from zjh.table.checks import checked_switch, number_within
from zjh_fast.category import Category
from zjh_fast.ranking import Ranking

Amount = Annotated[int, Meta(ge=1)]
Count = Annotated[int, Meta(ge=0)]
Percentage = Annotated[float, Meta(ge=0, le=100)]

if TYPE_CHECKING:
    _Kept = TypeVar("_Kept")
    _Given = TypeVar("_Given")
    _Fields = ParamSpec("_Fields")

    class _Converted(Generic[_Kept, _Given]):
        """A field that is given in one of several forms, and kept in one."""

        def __get__(self, rules: object, owner: object) -> _Kept: ...
        def __set__(self, rules: object, value: _Given) -> None: ...

    class _Preset(Generic[_Fields, _Kept]):
        def __get__(
            self, rules: object, owner: object
        ) -> Callable[Concatenate[str, _Fields], _Kept]: ...

    RankingField: TypeAlias = _Converted[Ranking, Ranking | str]
    BonusField: TypeAlias = _Converted[Mapping[Category, int], Mapping[Any, int]]
    StakesField: TypeAlias = _Converted[tuple[int, ...] | None, Sequence[int] | None]
else:
    RankingField, BonusField = Ranking, Mapping[Category, int]
    StakesField = Annotated[tuple[Amount, ...], Meta(min_length=1)] | None


def takes_fields_of(
    owner: "Callable[[], Callable[_Fields, _Kept]]",
) -> "Callable[[Any], _Preset[_Fields, _Kept]]":
    """Return `classmethod`, typed as taking a name and then the arguments of `owner()` itself."""
    return classmethod  # type: ignore[return-value]


_CATEGORIES = {
    **{category.name.lower(): category for category in Category},
    **{category.chinese: category for category in Category},
    "炸弹": Category.LEOPARD,
    "同花顺": Category.STRAIGHT_FLUSH,
    "色托": Category.STRAIGHT_FLUSH,
    "同花": Category.FLUSH,
    "色皮": Category.FLUSH,
    "拖拉机": Category.STRAIGHT,
    "散牌": Category.HIGH_CARD,
}


class Bonus(Mapping[Category, int]):
    """Antes or chips by category. Unlike a dict or a proxy of one, it can be hashed and pickled."""

    def __init__(self, antes: Mapping[Any, Any]) -> None:
        if not isinstance(antes, Mapping):
            raise TypeError(f"bonus must map categories to antes, not {quote(antes)}")
        checked = {
            _category(key): number_within(f"bonus[{quote(key)}]", count, 1)
            for key, count in antes.items()
        }
        if len(checked) < len(antes):
            raise RulesError(f"bonus names a category twice: {quote(dict(antes))}")
        self._antes = dict(sorted(checked.items()))

    def __getitem__(self, category: Category) -> int:
        return self._antes[category]

    def __iter__(self) -> Iterator[Category]:
        return iter(self._antes)

    def __len__(self) -> int:
        return len(self._antes)

    def __hash__(self) -> int:
        return hash(tuple(self._antes.items()))

    def __repr__(self) -> str:
        return repr(by_name(self))


def by_name(bonus: Mapping[Category, int]) -> dict[str, int]:
    return {category.name.lower(): antes for category, antes in bonus.items()}


def checker(name: str, hint: Any) -> Callable[[Any], object]:
    """Return the function that checks a field of this type, and gives the value to keep."""
    if hint in _CONVERTERS:
        return _CONVERTERS[hint]
    options = get_args(hint) if get_origin(hint) is Union else (hint,)
    words = [word for it in options if get_origin(it) is Literal for word in get_args(it)]
    limits = next((get_args(it)[1] for it in options if get_origin(it) is Annotated), None)
    plain_types = [it for it in options if it in (bool, type(None))]

    def check(value: Any) -> object:
        if type(value) in plain_types:
            return value
        if limits and not (words and isinstance(value, str)):
            return number_within(name, value, limits.ge, limits.le)
        if not words:
            return checked_switch(name, value)
        if isinstance(value, str) and value in words:
            return str(words[words.index(value)])
        allowed = ["a number of chips"] * bool(limits) + [repr(word) for word in words]
        allowed += ["True or False" if it is bool else "None" for it in plain_types]
        error = RulesError if isinstance(value, str) else TypeError
        raise error(f"{name} must be {' or '.join(allowed)}, not {quote(value)}")

    return check


def _percentage(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, (float, SupportsIndex)):
        raise TypeError(f"rake_percent must be an int or a float, not {quote(value)}")
    if not isinstance(value, float):
        return number_within("rake_percent", value, 0, 100)
    if not 0 <= value <= 100 or round(value * 100) / 100 != value:
        raise RulesError(
            f"rake_percent must be from 0 to 100, with at most two decimals, not {quote(value)}"
        )
    return int(value) if value.is_integer() else float(value)


def _stakes(value: Any) -> tuple[int, ...] | None:
    if value is None:
        return None
    if not isinstance(value, (list, tuple, range)) and getattr(value, "ndim", None) != 1:
        raise TypeError(f"stakes must be a list of antes, such as [1, 2, 5], not {quote(value)}")
    rungs = tuple(number_within("each of stakes", rung, 1) for rung in value)
    if not rungs or list(rungs) != sorted(set(rungs)):
        raise RulesError(f"stakes must be one or more rising numbers of antes, not {quote(value)}")
    return rungs


def _ranking(value: object) -> Ranking:
    if isinstance(value, str):
        return Ranking.preset(value)
    if not isinstance(value, Ranking):
        raise TypeError(f"ranking must be a Ranking or a preset's name, not {quote(value)}")
    return value


def _category(key: object) -> Category:
    if isinstance(key, Category):
        return key
    if not isinstance(key, str):
        raise TypeError(f"a key of bonus must be a Category or its name, not {quote(key)}")
    if key not in _CATEGORIES:
        names = ", ".join(f"{category.name.lower()} ({category.chinese})" for category in Category)
        raise RulesError(f"a key of bonus must be one of {names}, not {quote(key)}")
    return _CATEGORIES[key]


_CONVERTERS: Mapping[object, Callable[[Any], object]] = {
    RankingField: _ranking,
    BonusField: Bonus,
    StakesField: _stakes,
    Percentage: _percentage,
}
