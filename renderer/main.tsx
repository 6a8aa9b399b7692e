import './theme.css';
import './ui/panes.css';
import './ui/menu.css';
import './shell/features.js';
import './shell/start.js';
