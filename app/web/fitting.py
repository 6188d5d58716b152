"""A choice lasts until the user changes it. One that no longer fits the data is dropped here, with a word."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from ..analysis import TEST_ROLES, Analysis
from ..options import declared
from ..reading.options import LABEL_LISTS, NONE, LayoutOptions
from ..reading.proposal.propose import Proposal
from ..reading.proposal.roles import OPTIONAL_ROLES, ROLES
from ..sections.calibration import why_not_probabilities
from ..sections.threshold import ThresholdOptions
from ..study import Study
from ..text import listed, quoted
from .address import PER_TEST_OPTIONS, stated_tests

# The option that lists the predictions on each side.
PREDICTION_LISTS = {"positive": "predicted_positive", "negative": "predicted_negative", "left out": "ignore_prediction"}
# Answers that hold only for the columns that were asked about.
WAIVERS = (
    "exact_labels",
    "skip_bad_rows",
    "beyond_limit",
    "decimal_mark",
    "missing",
    "group_spellings",
    "ids_across_files",
)
JOIN_OPTIONS = ("labels_from", "labels_sheet", "join_on")
_ESSENTIAL_ROLES = ("label_column", "positives_column", "negatives_column")


def absent_columns(analysis: Analysis, proposal: Proposal) -> dict[str, list[str]]:
    """For each role, the columns that it names and the table lacks."""
    present = {NONE, *(column.reference for column in proposal.columns)}
    absent = {role: [text for text in analysis.texts(role) if text not in present] for role in ROLES}
    return {role: references for role, references in absent.items() if references}


@dataclass
class Fitting:
    """An analysis that is being fitted to the data, and a sentence for each thing that it has lost."""

    analysis: Analysis
    words: list[str] = field(default_factory=list)
    needs_a_look: bool = False  # the user should see how the data are now read, before any results

    def to_files(self, names: Collection[str]) -> None:
        labels_from = self.analysis.value("labels_from")
        is_in_one_workbook = bool(self.analysis.value("labels_sheet"))
        if labels_from and (labels_from not in names or (len(names) == 1 and not is_in_one_workbook)):
            self._drop(JOIN_OPTIONS)
            self.words.append(f"The labels no longer come from {quoted(labels_from)}.")
            self.needs_a_look = True

    def to_names(self, proposal: Proposal) -> None:
        """A column that was chosen by its position may have gained a name from another file's header."""
        references = [column.reference for column in proposal.own_columns]
        by_position = {str(position): reference for position, reference in enumerate(references, 1)}
        self._rename_columns({old: new for old, new in by_position.items() if old not in references})

    def to_spellings(self, proposal: Proposal) -> None:
        """An option finds its column in any case, but a page knows a column only as the data spell it."""
        references = [column.reference for column in proposal.columns]
        by_folded = {reference.casefold(): reference for reference in references}
        written = [text for role in ROLES for text in self.analysis.texts(role)]
        for name in PER_TEST_OPTIONS:
            written += [entry.test for entry in self.analysis.entries.get(name, ()) if entry.test]
        self._rename_columns({text: by_folded.get(text.casefold(), text) for text in written if text not in references})

    def to_renamed_test(self, earlier: Analysis, proposal: Proposal) -> None:
        """Where one test has gone from the data and one is chosen instead, that takes its settings and its place."""
        absent = absent_columns(earlier, proposal)
        gone = [reference for role in TEST_ROLES for reference in absent.get(role, ())]
        new = [reference for reference in stated_tests(self.analysis) if reference not in stated_tests(earlier)]
        for reference in gone:  # it had no menu to give its direction
            if earlier.value("direction", reference) == "lower":
                self.analysis = self.analysis.changing_for(reference, "direction", "lower")
        if len(gone) != 1 or len(new) != 1 or new[0] not in self.analysis.value("score_column"):
            return
        order = [new[0] if reference == gone[0] else reference for reference in stated_tests(earlier)]
        self.analysis = self.analysis.changing(
            score_column=sorted(self.analysis.value("score_column"), key=order.index)
        )
        self._rename_columns({gone[0]: new[0]})
        self.words.append(f"{quoted(new[0])} takes the direction, threshold and cuts of {quoted(gone[0])}.")

    def to_positions(self, earlier: Proposal, proposal: Proposal) -> None:
        """Where either table has no header, a column is known only by its place."""
        old_references = [column.reference for column in earlier.own_columns]
        new_references = [column.reference for column in proposal.own_columns]
        if not (_are_places(old_references) or _are_places(new_references)):
            return
        if len(old_references) == len(new_references):
            self._rename_columns(dict(zip(old_references, new_references, strict=True)))
        elif _are_places(old_references) and any(self.analysis.texts(role) for role in ROLES):
            self._drop((*ROLES, "where"))
            self.words.append("The columns have no names and their number has changed, so check what each one is.")
            self.to_tests(())
            self.needs_a_look = True

    def to_columns(self, proposal: Proposal) -> None:
        absent = absent_columns(self.analysis, proposal)
        if absent:
            names = quoted([reference for references in absent.values() for reference in references], joint="or")
            self.words.append(f"These data have no column {names}, so what you chose for it is dropped.")
            remaining = {
                role: [text for text in self.analysis.texts(role) if text not in absent[role]] for role in absent
            }
            self.analysis = self.analysis.changing(**remaining)
            self.to_tests(stated_tests(self.analysis))
        if absent.keys() & _ESSENTIAL_ROLES:  # these are other data, so questions about them are asked afresh
            self._drop(WAIVERS)
        starts = tuple(f"{column.reference}=" for column in proposal.columns)
        conditions = self.analysis.texts("where")
        if unusable := [condition for condition in conditions if not condition.startswith(starts)]:
            self.analysis = self.analysis.changing(where=[text for text in conditions if text not in unusable])
            self.words.append(f"The rows are no longer limited to {quoted(unusable)}, since that column has gone.")

    def to_layout(self) -> None:
        """For data in which the old sheet, header or separator leads to other columns, or to none."""
        chosen = [option.label.lower() for name, option in declared(LayoutOptions).items() if self.analysis.texts(name)]
        if chosen:
            self._drop(declared(LayoutOptions))
            self.words.append(f"Your choice of {listed(chosen)} does not fit these data, so check how they are read.")
            self.needs_a_look = True

    def to_new_columns(self) -> None:
        """“No such column” was said of other columns than these."""
        denied = [role for role in OPTIONAL_ROLES if self.analysis.value(role) == NONE]
        self.analysis = self.analysis.changing(**dict.fromkeys(denied))

    def to_labels(self, proposal: Proposal) -> None:
        sided = [label for name in LABEL_LISTS.values() for label in self.analysis.value(name)]
        present = {label.label.casefold() for label in proposal.labels}
        if sided and present and not any(label.casefold() in present for label in sided):
            self._drop((*LABEL_LISTS.values(), *PREDICTION_LISTS.values()))
            self.words.append(f"These data have no label {quoted(sided, joint='or')}, so their sides are dropped.")

    def to_tests(self, references: Collection[str]) -> None:
        for name in PER_TEST_OPTIONS:
            entries = self.analysis.entries.get(name, ())
            gone = list(dict.fromkeys(entry.test for entry in entries if entry.test and entry.test not in references))
            if gone:
                self.analysis = self.analysis.with_entries(name, (entry for entry in entries if entry.test not in gone))
                self.words.append(f"The {name} of {quoted(gone)} is dropped, since that is no longer a score.")

    def to_split(self, proposal: Proposal) -> None:
        """Where there is still a split column, the user is asked which rows are the derivation instead."""
        value = self.analysis.value("choose_on")
        has_no_split = not proposal.roles["split_column"]
        if value and has_no_split and any(doubt.field == "choose_on" for doubt in proposal.doubts):
            self._drop(["choose_on"])
            self.words.append(
                f"No split has {quoted(value)} now, so thresholds are chosen and judged on all the cases."
            )

    def to_groups(self, study: Study) -> None:
        reference = self.analysis.value("reference_group")
        if reference is not None and reference not in study.group_names:
            self._drop(["reference_group"])
            self.words.append(f"There is no group {quoted(reference)} now, so the largest is the reference.")

    def to_targets(self, study: Study) -> None:
        """Clearing a target must not take all the figures with it."""
        if self.analysis.faults():  # a mistyped target is still to be corrected
            return
        for score in study.scores:
            if self.analysis.of(ThresholdOptions, score.reference).lacks_target:
                self.analysis = self.analysis.changing_for(score.reference, "threshold", None)
                self.words.append(
                    f"The rule for the threshold of {quoted(score.name)} has no target under “Choose a threshold”,"
                    " so that threshold is back at its default."
                )

    def to_probabilities(self, study: Study) -> None:
        reasons = [why_not_probabilities(score) for score in study.scores]
        if self.analysis.value("probabilities") and all(reasons):
            self._drop(["probabilities"])
            self.words.append("Calibration is dropped, since no score can now be a probability of the positive class.")

    def _rename_columns(self, new_reference: Mapping[str, str]) -> None:
        analysis = self.analysis
        for role in ROLES:
            analysis = analysis.changing(**{role: [new_reference.get(text, text) for text in analysis.texts(role)]})
        conditions = (condition.partition("=") for condition in analysis.texts("where"))
        analysis = analysis.changing(where=[f"{new_reference.get(old, old)}={value}" for old, _, value in conditions])
        for name in PER_TEST_OPTIONS:
            entries = analysis.entries.get(name, ())
            renamed = [replace(entry, test=new_reference.get(entry.test or "", entry.test)) for entry in entries]
            analysis = analysis.with_entries(name, renamed)
        self.analysis = analysis

    def _drop(self, names: Iterable[str]) -> None:
        self.analysis = self.analysis.changing(**dict.fromkeys(names))


def _are_places(references: list[str]) -> bool:
    return references == [str(position) for position in range(1, len(references) + 1)]
