"""Which words predict a column's type, and where in a name they stand."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from dbt_vocab.adopt import markers
from dbt_vocab.adopt.survey import Name, unaccented
from dbt_vocab.vocabulary.families import Family, expand

Level = Literal["flag", "prefix", "suffix"]
Types = tuple[Family, ...]

KEPT = 0.9
"""The share of columns that must keep a habit for it to count as one."""
ALWAYS = 0.97
"""The same, for a word that only this project's columns speak for."""
MOSTLY_KEPT = 2 / 3
"""The same, for a word such as `is` that promises its type to any reader."""
MIN_NAMES = 5
"""For a word that is not known as a marker, or not for certain."""
MIN_SHAPE_NAMES = 3
STUB_LENGTH = 3
MAX_LEARNED = 5
"""Per level, so that the file stays short."""

_LEARNABLE: tuple[Types, ...] = (
    ("boolean",),
    ("timestamp",),
    ("date",),
    ("date", "timestamp"),
    ("number",),
    ("string",),
    ("json",),
    ("array",),
)


class Evidence:
    """The columns of some names, counted by type."""

    def __init__(self, names: list[Name]) -> None:
        self.names = names
        self.types = Counter(use.families for name in names for use in name.uses)
        self.models = {use.model for name in names for use in name.uses}
        self.columns = self.types.total()
        self.typed = self.columns - self.types[()]

    def keeping(self, types: Types) -> int:
        allowed = set(expand(list(types)))
        return sum(count for families, count in self.types.items() if allowed.intersection(families))

    def share(self, types: Types) -> float:
        return self.keeping(types) / self.typed if self.typed else 0

    def narrowest(self, choices: Collection[Types]) -> Types:
        """The first that is kept, or else the one that comes closest."""
        return max(choices, key=lambda types: min(self.share(types), KEPT))


class Affix(NamedTuple):
    word: str
    description: str
    types: Types
    evidence: Evidence


class Affixes(NamedTuple):
    levels: dict[Level, list[Affix]]
    """In the order in which shapes try them; none is empty."""
    mid_name_flags: bool
    """As in `order_is_paid`."""
    numbered: bool
    """As in `address_code_2`."""


def find_affixes(names: list[Name], languages: Collection[str]) -> Affixes:
    return _Finder(names, languages).affixes()


class _Finder:
    def __init__(self, names: list[Name], languages: Collection[str]) -> None:
        self.languages = languages
        self.everything = Evidence(names)
        self.min_names = 1 + len(names) // 1000
        # Split as a shape does, which knows nothing of camelCase.
        split = ((name, re.findall(r"[^\W_]+", name.text.lower())) for name in names)
        self.words = {name: words for name, words in split if words}
        phrases = self.words.values()
        self.mid_name_flags = sum(not markers.VERBS.isdisjoint(w[1:-1]) for w in phrases) >= MIN_SHAPE_NAMES
        numbered = (w for w in phrases if len(w) > 2 and w[-1].isdigit() and w[-2] in markers.SUFFIXES)
        self.numbered = len(list(numbered)) >= MIN_SHAPE_NAMES

    def affixes(self) -> Affixes:
        """A name is read by the first shape that fits, so each level learns from the names left over."""
        ends: list[Level] = ["suffix", "prefix"]
        alone = {end: {a.word: a.evidence.columns for a in self.known(end, self.words)} for end in ends}
        ends.sort(key=lambda end: -sum(alone[end].values()))
        order: list[Level] = ["flag", *ends]
        levels: dict[Level, list[Affix]] = {}
        unclaimed, taken = list(self.words), set[str]()
        for level in order:
            found = self.known(level, unclaimed)
            if level != "flag":
                found += self.learned(level, unclaimed, {affix.word for affix in found}, level == ends[0])
            if level == ends[0]:  # A term has one level: the end at which it is commoner.
                found = [a for a in found if a.evidence.columns >= alone[ends[1]].get(a.word, 0)]
            if found := [affix for affix in found if affix.word not in taken]:
                levels[level] = sorted(found, key=lambda affix: (-affix.evidence.columns, affix.word))
                taken |= {affix.word for affix in found}
                claimed = {name for affix in found for name in affix.evidence.names}
                unclaimed = [name for name in unclaimed if name not in claimed]
        return Affixes(levels, self.mid_name_flags, self.numbered)

    def by_word(self, level: Level, names: Iterable[Name]) -> dict[str, list[Name]]:
        holders = defaultdict(list)
        for name in names:
            words = self.words[name]
            if level == "flag":
                places = words[:-1] if self.mid_name_flags else words[:-1][:1]
                word = next((w for w in places if markers.PREFIXES.get(w) is markers.FLAG), "")
            elif level == "prefix":
                word = words[0]
            else:
                word = words[-2] if self.numbered and len(words) > 1 and words[-1].isdigit() else words[-1]
            holders[word].append(name)
        return holders

    def known(self, level: Level, names: Iterable[Name]) -> list[Affix]:
        table, found = markers.SUFFIXES if level == "suffix" else markers.PREFIXES, []
        for word, holders in self.by_word(level, names).items():
            meaning = table.get(unaccented(word))
            if meaning is None or (meaning is markers.FLAG) != (level == "flag"):
                continue
            evidence = Evidence(holders)
            types = evidence.narrowest(meaning.types) if evidence.typed else meaning.types[-1]
            if meaning is markers.FLAG and not evidence.typed:
                types = meaning.types[0]
            if self.borne_out(word, meaning, types, evidence):
                found.append(Affix(word, meaning.description, types, evidence))
        return found

    def borne_out(self, word: str, meaning: markers.Meaning, types: Types, evidence: Evidence) -> bool:
        native = markers.NATIVE.get(word)
        doubtful = word in markers.AMBIGUOUS and native not in self.languages
        telling = meaning.telling and not doubtful
        needed = self.min_names + (not telling and meaning is not markers.IDENTIFIER)
        if sum(len(self.words[name]) > 1 for name in evidence.names) < needed:
            return False
        if evidence.typed:
            return evidence.share(types) >= (MOSTLY_KEPT if telling else KEPT)
        return not doubtful or (native is None and len(evidence.names) >= MIN_NAMES)

    def learned(self, level: Level, names: list[Name], known: set[str], usual_end: bool) -> list[Affix]:
        """The project's own markers, as against its subjects: `shipping_` is no marker of strings."""
        found = []
        choices = [types for types in _LEARNABLE if self.everything.share(types) < KEPT]
        for word, holders in self.by_word(level, names).items():
            typed = [Evidence([name]) for name in holders] if len(holders) >= MIN_NAMES else []
            typed = [one for one in typed if one.typed]
            if len(typed) < MIN_NAMES or word in known or not word.isalpha():
                continue
            evidence = Evidence(holders)
            if len(evidence.models) < min(2, len(self.everything.models)):
                continue
            types = evidence.narrowest(choices)
            by_name = sum(one.share(types) > 0.5 for one in typed) / len(typed)
            # Most columns are strings or numbers, so a word goes with those by chance more easily.
            plain = types in (("string",), ("number",))
            stands_out = len(word) <= STUB_LENGTH or (usual_end and len(typed) >= 2 * MIN_NAMES)
            if min(evidence.share(types), by_name) >= (ALWAYS if plain else KEPT) and (
                stands_out or not plain
            ):
                found.append(Affix(word, "", types, evidence))
        return sorted(found, key=lambda affix: (-affix.evidence.columns, affix.word))[:MAX_LEARNED]
