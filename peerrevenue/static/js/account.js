// Comforts for the sign-up and settings pages.

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const field = document.querySelector("[name=time_zone]");

function reveal(element) {
  element.querySelector("span").textContent = zone.replaceAll("_", " ");
  element.hidden = false;
}

const found = document.getElementById("zone-found");
if (found && field && zone) {
  field.value = zone;
  reveal(found);
}

const offer = document.getElementById("zone-offer");
if (offer && field.value !== zone && [...field.options].some(({ value }) => value === zone)) {
  reveal(offer);
  offer.addEventListener("click", () => {
    field.value = zone;
    field.focus();
    offer.hidden = true;
  });
}

// Browsers lend the clipboard only to HTTPS and localhost.
for (const button of navigator.clipboard ? document.querySelectorAll("[data-copies]") : []) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copies).textContent);
    button.textContent = "Copied";
  });
}
