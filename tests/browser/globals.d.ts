/** In pages that were opened with `mockPhone`. */
declare const phone: import("./mock-phone.js").Phone;
