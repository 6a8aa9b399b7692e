import './theme.css';
import './shell/features.js';
import './shell/start.js';
