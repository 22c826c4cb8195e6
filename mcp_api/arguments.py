"""The arguments that tools share, each declared once."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

MAX_PAGE_SIZE = 1000
MAX_TEXT_LENGTH = 1000


def _checked(text: str, longest: int | None = MAX_TEXT_LENGTH) -> str:
    if longest and len(text) > longest:
        raise ValueError(f"this is longer than {longest} characters")
    if "\0" in text:
        raise ValueError("this holds a NUL character")
    return text


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_lower)
Text = Annotated[str, AfterValidator(lambda text: _checked(text))]
# Words to search for, among which a NUL is only a gap.
Query = Annotated[str, AfterValidator(lambda text: _checked(text.replace("\0", " ")))]
LongText = Annotated[str, AfterValidator(lambda text: _checked(text, 20 * MAX_TEXT_LENGTH))]
# Limited only by the size of a request.
Document = Annotated[str, AfterValidator(lambda text: _checked(text, None))]
IdempotencyKey = Annotated[str, AfterValidator(lambda text: _checked(text, 200))]
Name = Annotated[Text, Field(description="Id, name or alias")]
When = Annotated[Text, Field(description="A date in the world's calendar")]
Limit = Annotated[int, Field(ge=1, le=MAX_PAGE_SIZE)]
Cursor = Text | None
AsOf = Annotated[int | None, Field(description="Answer from canon at this past revision")]
WorldId = Text | None
AudienceArgument = Annotated[Literal["gm", "player"] | None, AnyCase]
