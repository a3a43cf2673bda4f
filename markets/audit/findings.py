"""Collect the differences that an audit finds."""

from dataclasses import dataclass, field


@dataclass
class Findings:
    """What an audit looked at, and each difference that it found."""

    traders: int = 0
    transfers: int = 0
    words: int = 0
    differences: list[str] = field(default_factory=list)

    def add(self, subject: str, fault: str) -> None:
        self.differences.append(f"{subject}: {fault}.")

    def compare(self, subject: str, name: str, stored: object, expected: object) -> None:
        if stored != expected:
            self.add(subject, f"{name} is {stored}, but the record gives {expected}")
