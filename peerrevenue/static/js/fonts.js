// Chromium decodes a font only once some text needs it, even one inside a style sheet, and lays the
// first frame out in a system font meanwhile. Asking now lets it decode while the page is parsed.

for (const face of ["400", "italic 400", "600"]) document.fonts.load(`${face} 1em "STIX Two Text"`);
