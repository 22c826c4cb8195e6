import logging
from typing import Any

from loresite.management.celery_command import CeleryCommand

logger = logging.getLogger(__name__)


class Command(CeleryCommand):
    help = "Keep the schedule for the workers."

    def run(self, app: Any) -> int:
        logger.info("beat keeps the schedule: %s", ", ".join(app.conf.beat_schedule))
        app.Beat(scheduler="loresite.celery.Schedule", redirect_stdouts=False, quiet=True).run()
        return 0
