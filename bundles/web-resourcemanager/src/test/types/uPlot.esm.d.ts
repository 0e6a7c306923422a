// ConsoleRoutes serves this module from the library's jar.
import uPlot from 'uplot';

export default uPlot;
