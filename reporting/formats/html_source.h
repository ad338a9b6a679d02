/* The annotated source in the HTML report. */
#pragma once

#include "reporting/formats/flame.h"

/* Writes the members "places", "placeCosts" and "files", as page/model.js describes them. */
void op_write_hot_source(op_json *json, const op_flame *flame);
