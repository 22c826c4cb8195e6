"""The whole store in one portable file, and back."""

from loresite.backup.restoring import Backup, open_backup
from loresite.backup.saving import save_backup

__all__ = ["Backup", "open_backup", "save_backup"]
