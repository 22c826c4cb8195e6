// Buttons with `data-confirm="Question?"` ask first, and those with `data-copy` copy the text before them.
document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-confirm], [data-copy]");
  if (!button) return;
  if (button.dataset.confirm) {
    if (!window.confirm(button.dataset.confirm)) event.preventDefault();
    return;
  }
  const text = button.previousElementSibling;
  window.getSelection().selectAllChildren(text);
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  } catch {
    // Plain HTTP has no clipboard, but the text is selected.
    button.textContent = "Selected";
  }
});
