/* The page on either side of its content. bundle.py generates both from web/. */
#pragma once

extern const char mw_report_before_content[], mw_report_after_content[];
