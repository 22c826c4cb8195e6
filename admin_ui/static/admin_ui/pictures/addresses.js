// The slider's date, in the addresses of a page.

export function dated(address, form) {
  const url = new URL(address, location.href);
  if (form.elements.at.value) url.searchParams.set("at", form.elements.at.value);
  else url.searchParams.delete("at");
  return url.pathname + url.search;
}

export const keepDate = (form) => history.replaceState(null, "", dated(location.href, form));
