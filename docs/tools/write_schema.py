"""Writes python/zjh/schema.json from the types. Run it after you change one of them."""

import dataclasses
import json
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import UNSET, Meta, UnsetType

import zjh
from zjh.codes import Code
from zjh.table import saved
from zjh.table.checks import PlayerId
from zjh.table.moves import ARGUMENT_NAMES, ActionKind, Reason
from zjh.table.rule_types import Amount, Count
from zjh.table.updates import Update
from zjh_fast.ranking import _CHOICES

SCHEMA_FILE = Path(__file__).parents[2] / "python" / "zjh" / "schema.json"

Hash = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
Card = Annotated[str, Meta(pattern="^([2-9TJQKA][dchs]|[BR]J)$")]


# These documents are read by code of their own, so their shapes stand here.


class Message(msgspec.Struct):
    """What a client sends. Table.apply needs game and turn. Other fields are the server's own."""

    kind: ActionKind
    stake: int | None = None
    target: int | None = None
    turn: int | UnsetType = UNSET
    game: int | UnsetType = UNSET


class Seal(saved.Shape):
    """Seal.to_dict(): what the server promises before a sealed deal."""

    format: Literal["zjh-seal"]
    version: Literal[1]
    serial: Amount
    game: Amount
    rules: dict[str, Any]
    players: list[PlayerId]
    dealer: Count
    pledges: list[Hash | None]
    deck: Hash


class SavedSeal(saved.Shape):
    """A seal with its secret. It has seeds once it has been dealt."""

    seal: Seal
    secret: Hash
    seeds: list[Hash | None] | UnsetType = UNSET


class OpenedCard(saved.Shape):
    card: Card
    salt: Hash


class Receipt(saved.Shape):
    """Game.receipt(viewer): the proof of a sealed deal."""

    format: Literal["zjh-receipt"]
    version: Literal[1]
    seal: Seal
    seeds: list[Hash | None]
    without: list[PlayerId]
    hands: list[Annotated[list[OpenedCard], Meta(min_length=3, max_length=3)] | None]
    by_place: list[Hash]
    by_card: list[Hash]


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def or_null(schema):
    return {"anyOf": [schema, {"type": "null"}]}


def three(schema):
    return {"type": "array", "items": schema, "minItems": 3, "maxItems": 3, "uniqueItems": True}


def only_with(kind, field):
    """Return the condition that one kind of action has this field, and no other kind has."""
    return {
        "if": {"properties": {"kind": {"const": kind}}},
        "then": {"properties": {field: {"type": "integer"}}, "required": [field]},
        "else": {"properties": {field: {"type": "null"}}},
    }


def require_by_version(schema, added):
    """Require only the fields of version 1, and return those of each later version."""
    later = {name for fields in added.values() for name in fields}
    schema["required"] = [name for name in schema["properties"] if name not in later]
    return [
        {"if": {"properties": {"version": {"minimum": since}}}, "then": {"required": list(fields)}}
        for since, fields in added.items()
    ]


def from_types():
    """Return the definitions as msgspec derives them, under names in snake case."""
    fields = [(rule.name, rule.type) for rule in dataclasses.fields(zjh.Rules)]
    rules = msgspec.defstruct("Rules", fields, bases=(saved.Shape,))
    shapes = [Message, Update, saved.SavedGame, saved.SavedTable, SavedSeal, Receipt, rules]
    _, by_class = msgspec.json.schema_components(shapes, schema_hook=lambda _: ref("shown_hand"))
    text, definitions = json.dumps(by_class), {}
    names = {
        name: "".join(f"_{c.lower()}" if c.isupper() else c for c in name)[1:] for name in by_class
    }
    for name, snake in names.items():
        text = text.replace(f'"#/$defs/{name}"', f'"#/$defs/{snake}"')
    for name, schema in json.loads(text).items():
        del schema["title"]
        if "description" in schema:
            schema["description"] = schema["description"].partition("\n")[0]
        schema["properties"] = schema.get("properties", {})
        definitions[names[name]] = schema
    return definitions


def schema():
    defs = from_types()
    categories = {"enum": [category.name.lower() for category in zjh.Category]}
    card = msgspec.json.schema(Card)
    defs |= {
        "code": {"description": "IllegalActionError.code", "enum": list(get_args(Code))},
        "reason": {"enum": list(get_args(Reason))},
        "category": categories,
        "card": card,
        "hand": three(ref("card")),
        "shown_hand": {"anyOf": [ref("hand"), three({"type": "integer"})]},
    }

    # Where the JSON differs from the Python type, or says more.
    def set_fields(name, **fields):
        defs[name]["properties"] |= fields

    for name in ("seat_view", "event"):
        del defs[name]["properties"]["codec"]
    for name in ("view", "seat_view", "event", "legal_action", "ranking"):
        defs[name]["additionalProperties"] = False
    defs["legal_action"]["required"] = list(defs["legal_action"]["properties"])
    set_fields("seat_view", category=or_null(ref("category")))
    set_fields("ranking", **{name: {"enum": list(words)} for name, words in _CHOICES.items()})
    amounts = msgspec.json.schema(Amount)
    bonus = {"type": "object", "propertyNames": ref("category"), "additionalProperties": amounts}
    set_fields("rules", bonus=bonus)
    stored = {"rules": ref("rules"), "seal": or_null(ref("saved_seal"))}
    set_fields("saved_game", **stored, hands={"type": "array", "items": ref("hand")})
    set_fields("saved_table", **stored, game=or_null(ref("saved_game")))

    arguments = [only_with(kind, field) for kind, field in ARGUMENT_NAMES.items()]
    seated = {
        "if": {"properties": {"kind": {"const": "void"}}},
        "then": {"properties": {"seat": {"type": "null"}}},
        "else": {"required": ["seat"]},
    }
    defs["message"]["allOf"], defs["step"]["allOf"] = arguments, [*arguments, seated]
    for name, shape in (("saved_game", saved.SavedGame), ("saved_table", saved.SavedTable)):
        defs[name]["allOf"] = require_by_version(defs[name], saved.ADDED[shape])
    require_by_version(defs["rules"], saved.ADDED_TO_RULES)
    require_by_version(defs["ranking"], saved.ADDED_TO_RANKING)

    documents = [
        "message",
        "update",
        "view",
        "event",
        "saved_game",
        "saved_table",
        "seal",
        "receipt",
    ]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "zjh",
        "description": "The JSON of zjh's betting table. Each kind of document is under $defs.",
        "anyOf": [ref(name) for name in documents],
        "$defs": dict(sorted(defs.items())),
    }


def laid_out(value, indent=""):
    """Return JSON in which an object that fits on one line stays on one."""
    text, inner = json.dumps(value), indent + "  "
    if len(indent + text) < 90 or not isinstance(value, dict):
        return text
    lines = [f"{inner}{json.dumps(key)}: {laid_out(item, inner)}" for key, item in value.items()]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


if __name__ == "__main__":
    SCHEMA_FILE.write_text(laid_out(schema()) + "\n", "utf-8")
