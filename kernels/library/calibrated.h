// @shared
// @require !physical || pixel_width > 0 && (depth == 1 || pixel_depth > 0) "physical units need a picture whose spacing is known on every axis"
