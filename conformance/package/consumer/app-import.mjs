import * as cl from 'strictcl';
import { Context } from 'strictcl/compute';
import { runApp } from './app.cjs';

await runApp(cl, { Context });
