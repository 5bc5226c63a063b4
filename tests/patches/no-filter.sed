# SPDX-License-Identifier: GPL-2.0-only
#
# The PEM driver as it is before the patch that adds the filter.

/^struct pem_filter {/,/^$/d
/^int pem_filter_get/,/^$/d
/if (attr->config1)/,+1d
/if (~counter & PEM_COUNTER_BANKS)/,+1d
/if (pem_filter_resume/,+1d
/PEM_CONFIG1_PARTID/d
/filter/d
