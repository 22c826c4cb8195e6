// Follows a job, and loads the page again once it has finished.
(async () => {
  const bar = document.querySelector(".transfer-progress progress");
  const status = document.querySelector(".transfer-progress [role=status]");
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 500));
    const response = await fetch(location.href, { headers: { Accept: "application/json" } }).catch(() => null);
    if (!response || response.status >= 500) {
      status.textContent = "Waiting for the server to answer";
      continue;
    }
    // Anything but progress, such as the sign-in page, is for the person to see.
    const job = response.ok && !response.redirected ? await response.json() : { finished: true };
    if (job.finished) return location.reload();
    status.textContent = job.total ? `${job.stage}: ${job.done} of ${job.total}` : job.stage;
    if (job.total) bar.value = job.done / job.total;
    else bar.removeAttribute("value");
  }
})();
