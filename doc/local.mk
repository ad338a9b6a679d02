dist_man_MANS += doc/operf.1 doc/opreport.1 doc/opannotate.1
dist_doc_DATA += doc/formats.md
