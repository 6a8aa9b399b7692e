export { SEVERITIES, worstFirst } from '../../common/findings/finding.js';
