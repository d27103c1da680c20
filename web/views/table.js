import { addListing } from "#web/listing.js";
import { registerView } from "#web/registry.js";

registerView("table", (view, element) => {
    addListing(element, view.tables[0], view.settings.columns ? view.columns("columns") : undefined);
}, { notesSampling: true });
