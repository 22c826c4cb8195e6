"""Mistakes in a world, and whether a draft would add to them."""

# isort: off
from mcp_api.tools.consistency.violations import (
    ExplanationResult,
    LineOut,
    RunResult,
    SeverityArgument,
    StatusArgument,
    ViolationResult,
    ViolationsResult,
    explain_violation,
    resolve_violation,
    run_consistency_check,
)
from mcp_api.tools.consistency.claims import (
    MAX_CLAIMS,
    MAX_DRAFT_LENGTH,
    ClaimIn,
    ClaimOut,
    ClaimsResult,
    Draft,
    FlagOut,
    check_claims,
)

__all__ = [
    "MAX_CLAIMS",
    "MAX_DRAFT_LENGTH",
    "ClaimIn",
    "ClaimOut",
    "ClaimsResult",
    "Draft",
    "ExplanationResult",
    "FlagOut",
    "LineOut",
    "RunResult",
    "SeverityArgument",
    "StatusArgument",
    "ViolationResult",
    "ViolationsResult",
    "check_claims",
    "explain_violation",
    "resolve_violation",
    "run_consistency_check",
]
